#include "mining/lists/lists.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "core/arithmetic.hpp"
#include "mining/bound/bit_matrices.hpp"
#include "mining/lists/successor_table.hpp"
#include "mining/lists/window_walk.hpp"

namespace spikemine {
namespace {

using family_run = std::span<const family>;

/// A batch's cost on one thread by each method. A unit took about 1.35 ns on the Xeon of docs/performance.md.
struct method_costs {
  double table;
  double walk;
};

method_costs costs_of(const event_stream& stream, const family_totals& work, std::size_t stem_size) {
  const double spikes = stream.size();
  const double gaps = stream.gaps.size();
  const double window = stream.mean_window_spikes();
  // The entries of the lists that lead to the stems', however few the stems are.
  const double ancestors = (stem_size - 1) * spikes * std::min(work.stems / stream.channel_count(), 1.0);

  const double all_tables = gaps * divide_up(stream.channel_count(), own_column);
  const double tables = std::min(all_tables, 1 + work.candidates / work.stems / 16);
  // Each task builds every table anew, and only a few of them stay in the cache.
  const double tasks = std::ceil(work.stems * all_tables / successor_table::most_lane_sets);
  const double per_row = all_tables > 4 ? 4 : 2;
  const double by_table = work.occurrences * (4 + per_row * tables) + work.prefix_occurrences + 4 * ancestors +
                          work.stems * tables * spikes / 200 + 1.5 * per_row * spikes * all_tables * tasks;

  const double visited = std::min(work.occurrences * window, work.stems * spikes);
  // A walk along a prefix's list serves as many siblings as there is room for.
  const double walked = work.prefix_occurrences * std::min(work.rows / work.stems / window_walk::brood_entries, 1.0);
  return {by_table, 15 * work.occurrences + 1.2 * visited * gaps + 2 * ancestors * window + walked * (10 + 2 * window)};
}

double seconds_for(const event_stream& stream, const episode_tree& tree, family_run families, std::uint32_t min_count) {
  const family_totals work = totals_of(tree, families, min_count);
  const method_costs costs = costs_of(stream, work, tree.size());
  const double kept_on = (1 + work.occurrences_met / work.occurrences) / 2;
  return 1.35e-9 * std::min(costs.table, costs.walk) * kept_on;
}

std::optional<bound_plan> plan_bound(const event_stream& stream, const candidate_level& level,
                                     const list_tuning& tuning, std::uint64_t room, std::size_t threads) {
  if (tuning.bound == false) return std::nullopt;
  const double exact = tuning.bound ? HUGE_VAL : seconds_for(stream, level.tree, level.families, level.min_count);
  // Prices are one thread's seconds. A team spends about this long waking, and touching fresh memory, for the bound and
  // for the tables that it displaces.
  constexpr double team_start_seconds = 2e-3;
  bound_prices prices = cpu_bound_prices;
  prices.start += team_start_seconds * (threads - 1);
  return bound_plan::make(level, stream, prices, exact, std::min(room, tuning.piece_bytes));
}

/// Deals short runs of families out like cards, so that each of the `hands` gets some from all over the tree. How
/// soon a stem is given up cannot be known beforehand, but is alike among neighbours.
std::vector<family> deal(std::span<const family> families, std::size_t hands) {
  const std::size_t run = divide_up(families.size(), 8 * hands);
  std::vector<family> dealt;
  dealt.reserve(families.size());
  for (std::size_t hand = 0; hand < hands; ++hand) {
    for (std::size_t first = hand * run; first < families.size(); first += hands * run) {
      dealt.insert(dealt.end(), families.begin() + first, families.begin() + std::min(first + run, families.size()));
    }
  }
  return dealt;
}

/// Cuts `families` into about `pieces` runs of equal work, none longer than `most`.
std::vector<family_run> share_out(family_run families, std::size_t pieces, std::size_t most) {
  double share = 0;
  for (const family& stem : families) share += stem.count;
  share /= pieces;
  std::vector<family_run> runs;
  while (!families.empty()) {
    std::size_t size = 0;
    for (double work = 0; size < families.size() && (size == 0 || (work < share && size < most));)
      work += families[size++].count;
    runs.push_back(families.first(size));
    families = families.subspan(size);
  }
  return runs;
}

/// The candidates whose counts from all tasks together reach `min_count`, in order.
std::vector<counted_candidate> add_up(const std::vector<std::vector<counted_candidate>>& by_task,
                                      std::uint32_t min_count) {
  std::vector<counted_candidate> all;
  for (const auto& found : by_task) all.insert(all.end(), found.begin(), found.end());
  if (!std::ranges::is_sorted(all, {}, &counted_candidate::number))
    std::ranges::sort(all, {}, &counted_candidate::number);
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (all[i].number == all[i - 1].number) all[i].count += std::exchange(all[i - 1].count, 0);
  }
  std::erase_if(all, [&](counted_candidate each) { return each.count < min_count; });
  return all;
}

/// The same for counts of every candidate, in one part of the stream after another.
std::vector<counted_candidate> add_up(std::span<std::uint32_t> by_part, const candidate_batch& batch) {
  const std::size_t size = batch.size();
  for (std::size_t first = size; first < by_part.size(); first += size) {
    for (std::size_t number = 0; number < size; ++number) by_part[number] += by_part[first + number];
  }
  std::vector<counted_candidate> frequent;
  for (std::uint32_t number = 0; number < size; ++number) {
    if (by_part[number] >= batch.min_count) frequent.push_back({number, by_part[number]});
  }
  return frequent;
}

class list_counter final : public candidate_counter {
 public:
  list_counter(const event_stream& stream, const list_tuning& tuning, job& host)
      : index_(stream, host),
        tuning_(tuning),
        kernels_(usable_tile_kernels().at(tuning.instruction_set)),
        host_(host) {}

  bool narrow(const candidate_level& level) override {
    // The next level does not exist yet, so the search needs no more than it has.
    std::uint64_t taken = list_index::bytes_for(index_.stream);
    for (const auto& nodes : level.tree) taken += nodes.size() * sizeof(episode_node);
    taken += level.families.size() * (sizeof(family) + sizeof(step) + sizeof(column_range));
    const std::uint64_t spare = (host_.memory_budget() - std::min(taken, host_.memory_budget())) / 8 * 7;
    const auto bytes_with = [&](std::size_t threads) {
      return bit_matrices_bytes(index_.stream, level.tree.size(), threads);
    };
    std::size_t threads = host_.threads().size();
    while (threads > 1 && bytes_with(threads) > spare / 3 * 2) --threads;
    const auto plan = plan_bound(index_.stream, level, tuning_, spare - std::min(spare, bytes_with(threads)), threads);
    if (!plan) return false;
    tables_.clear();
    walks_.clear();
    plan->run(level, *make_bit_matrices(index_, level, threads, host_), host_);
    return true;
  }

  batch_result count(const candidate_batch& batch) override {
    const method_costs costs =
        costs_of(index_.stream, totals_of(batch.tree, batch.families, batch.min_count), batch.stem_size());
    const bool table_wanted =
        tuning_.method == list_method::automatic ? costs.table < costs.walk : tuning_.method == list_method::table;
    auto by_table = table_wanted ? count_by_table(batch) : std::nullopt;
    return {.frequent = by_table ? std::move(*by_table) : count_by_walk(batch), .engine = "lists"};
  }

 private:
  /// How many threads can each have `bytes`: the index comes first, and the search keeps half of the rest.
  std::size_t threads_with(std::uint64_t bytes) const {
    const std::uint64_t spare = (host_.memory_budget() - list_index::bytes_for(index_.stream)) / 2;
    return std::min<std::uint64_t>(spare / bytes, host_.threads().size());
  }

  /// Threads that share out the stems each build all the tables. Threads that share out the stream build nothing twice,
  /// but can seldom give up on a stem, and each need a count for every candidate.
  bool should_share_stream(const candidate_batch& batch) const {
    const std::size_t team = host_.threads().size();
    const family_totals work = totals_of(batch.tree, batch.families, batch.min_count);
    const double occurrences_lost = work.occurrences - work.occurrences_met;
    constexpr double rows_per_occurrence = 3;  // that cost the same
    return occurrences_lost * rows_per_occurrence < (team - 1.0) * index_.stream.size() &&
           team * batch.size() < 4 * index_.stream.times.size();
  }

  /// Nothing if the table cannot serve.
  std::optional<std::vector<counted_candidate>> count_by_table(const candidate_batch& batch) {
    const auto cuts = index_.stream.cut_at_silences(should_share_stream(batch) ? host_.threads().size() : 1);
    const auto plan = table_plan::make(index_, batch.stem_size(), cuts, tuning_.tile_spikes);
    const std::size_t threads =
        plan ? threads_with(successor_table::bytes_for(*plan, index_.stream, batch.stem_size())) : 0;
    if (threads == 0) return std::nullopt;
    tables_.resize(threads);
    walks_.clear();

    const std::size_t parts = cuts.size() - 1;
    const std::size_t hands = std::max<std::size_t>(threads / parts, 1);
    const std::size_t most = successor_table::most_lane_sets / (plan->tables_per_gap * index_.successors.size());
    const std::vector<family> dealt = deal(batch.families, hands);
    const auto runs = share_out(dealt, hands * divide_up(dealt.size(), most * hands + 1), most);
    raw_vector<std::uint32_t> counts;
    reserve_warm(counts, parts * batch.size(), host_.threads());
    counts.resize(parts * batch.size(), 0);
    run_tasks(batch, runs, cuts, threads, [&](const list_task& task, std::size_t number, std::size_t thread) {
      tables_[thread].run(task, *plan, kernels_, std::span(counts).subspan(number % parts * batch.size()));
    });
    return add_up(counts, batch);
  }

  std::vector<counted_candidate> count_by_walk(const candidate_batch& batch) {
    const std::uint64_t bytes = window_walk::bytes_for(index_.stream, batch.stem_size());
    check_fits(list_index::bytes_for(index_.stream) + 2 * bytes, "the spikes' index with one episode's lists", host_);
    if (const std::size_t threads = threads_with(bytes); threads != walks_.size())
      walks_ = std::vector<window_walk>(threads);
    tables_.clear();
    // Several tasks a thread even out their lengths.
    const std::size_t tasks = walks_.size() == 1 ? 1 : 4 * walks_.size();
    const auto cuts = index_.stream.cut_at_silences(divide_up(tasks, batch.families.size()));
    const auto runs = share_out(batch.families, 2 * tasks, batch.families.size());
    std::vector<std::vector<counted_candidate>> found(runs.size() * (cuts.size() - 1));
    run_tasks(batch, runs, cuts, walks_.size(), [&](const list_task& task, std::size_t number, std::size_t thread) {
      found[number] = walks_[thread].run(task);
    });
    return add_up(found, batch.min_count);
  }

  /// Calls `run(task, its number, thread)` for each run of families in each part of the stream, on at most `threads`.
  void run_tasks(const candidate_batch& batch, const std::vector<family_run>& runs,
                 const std::vector<spike_index>& cuts, std::size_t threads,
                 const std::function<void(const list_task&, std::size_t, std::size_t)>& run) {
    const std::size_t parts = cuts.size() - 1;
    const std::size_t tasks = runs.size() * parts;
    std::atomic<std::size_t> next = 0;
    host_.threads().on_every_worker([&](unsigned thread) {
      if (thread >= threads) return;
      for (std::size_t task = next++; task < tasks; task = next++) {
        run({index_, batch, runs[task / parts], {cuts[task % parts], cuts[task % parts + 1]}, host_}, task, thread);
      }
    });
  }

  list_index index_;
  list_tuning tuning_;
  tile_kernels kernels_;
  job& host_;
  std::vector<successor_table> tables_;
  std::vector<window_walk> walks_;
};

}  // namespace

std::unique_ptr<candidate_counter> make_list_counter(const event_stream& stream, const list_tuning& tuning, job& host) {
  return std::make_unique<list_counter>(stream, tuning, host);
}

double estimate_list_seconds(const event_stream& stream, const candidate_batch& batch) {
  return seconds_for(stream, batch.tree, batch.families, batch.min_count);
}

double estimate_narrowing_seconds(const event_stream& stream, const candidate_level& level) {
  const list_tuning untuned;
  const auto plan = plan_bound(stream, level, untuned, untuned.piece_bytes, 1);
  return plan ? plan->seconds() : 0;
}

}  // namespace spikemine
