#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_select.cuh>

#include "cuda/events/bit_matrices.hpp"
#include "cuda/events/engines.hpp"
#include "cuda/events/list_work.hpp"
#include "cuda/runtime/launch.cuh"

namespace spikemine::gpu {
namespace {

/// The finest that the stream is cut, for levels with too few stems to fill the card.
constexpr std::size_t most_parts = 128;

/// The occurrences of stems that one round of kernels may take on, so that a stop is noticed soon.
constexpr double most_occurrences_per_round = 2e9;

/// The bound adds up the lengths of a warp's windows in 32 bits.
constexpr std::int32_t longest_bounded_reach = 1 << 26;

struct number_count {
  const std::uint32_t* counts;
  HOST_DEVICE counted_candidate operator()(std::uint32_t number) const { return {number, counts[number]}; }
};

struct reaches {
  std::uint32_t min_count;
  HOST_DEVICE bool operator()(counted_candidate candidate) const { return candidate.count >= min_count; }
};

std::vector<counted_candidate> select_frequent(std::span<const std::uint32_t> counts, std::uint32_t min_count,
                                               device& on) {
  const device_buffer<counted_candidate> selected(counts.size(), on);
  const device_buffer<std::uint32_t> selected_size(1, on);
  const auto all =
      thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0), number_count{counts.data()});
  run_cub("selecting the frequent episodes", on, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, all, selected.data(), selected_size.data(), counts.size(),
                                 reaches{min_count}, on.queue().get());
  });
  return download(selected.view().first(selected_size.to_host()[0]), on.queue());
}

/// The cost of counting some families by each method, in a warp's instructions.
struct gpu_costs {
  /// What an H100 gets through in a second.
  static constexpr double rate = 2.5e11;

  double table;
  double walk;
};

class list_counter final : public candidate_counter {
 public:
  list_counter(const event_stream& spikes, const list_tuning& tuning, device& on, job& host)
      : spikes_(spikes),
        tuning_(tuning),
        on_(on),
        host_(host),
        index_(spikes, on, host.threads()),
        cuts_(spikes.cut_at_silences(most_parts), on),
        window_spikes_(spikes.mean_window_spikes()) {}

  bool narrow(const candidate_level& level) override {
    if (tuning_.bound == false || index_.longest_reach() > longest_bounded_reach) return false;
    const family_totals work = totals_of(level.tree, level.families, level.min_count);
    const gpu_costs costs = costs_of(work);
    const double kept_on = (1 + work.occurrences_met / work.occurrences) / 2;
    const double exact = tuning_.bound ? HUGE_VAL : std::min(costs.table, costs.walk) * kept_on / gpu_costs::rate;
    const std::uint64_t available = on_.memory().available();
    const std::uint64_t spare = available - std::min(available, bit_matrices_bytes(spikes_, level));
    // The stems' own rows get the rest.
    const auto plan =
        bound_plan::make(level, spikes_, gpu_bound_prices, exact, std::min(spare / 4 * 3, tuning_.piece_bytes));
    if (plan) plan->run(level, *make_bit_matrices(spikes_, index_, level, on_, host_), host_);
    return plan.has_value();
  }

  batch_result count(const candidate_batch& batch) override {
    const device_buffer<std::uint32_t> counts(batch.size(), on_);
    counts.zero();
    count_into(batch, counts);
    return {.frequent = select_frequent(counts.view(), batch.min_count, on_), .engine = "lists"};
  }

 private:
  void count_into(const candidate_batch& batch, const device_buffer<std::uint32_t>& counts) {
    const family_totals totals = totals_of(batch.tree, batch.families, batch.min_count);
    const bool by_table = prepare_table(totals);
    const list_form form = by_table ? prepare_form(totals, batch.stem_size()) : list_form::merged;
    const channel_ranks_view ranks = ranks_ ? ranks_->view() : channel_ranks_view();
    const bool by_block = !by_table && batch.stem_size() == 1 && window_spikes_ >= warp_size;
    const device_buffer<family> families(batch.families.size(), on_);
    const device_buffer<step> steps(batch.steps, on_);
    const device_buffer<std::uint32_t> next_task(1, on_);
    stored_lists lists(batch, spikes_, index_, form, ranks, on_);
    for (std::size_t first = 0, size = 0; first < batch.families.size(); first += size) {
      const std::span<const family> rest = batch.families.subspan(first);
      size = lists.build_for(totals.occurrences < most_occurrences_per_round ? rest : next_round(rest));
      host_.check_stop();
      // Sent while the lists are built.
      copy(rest.data(), families.view().subspan(first, size), on_.queue());
      next_task.zero();
      const list_work work{.index = index_.view(),
                           .form = form,
                           .ranks = ranks,
                           .families = families.view().subspan(first, size),
                           .steps = steps.data(),
                           .prefixes = lists.prefixes(),
                           .cuts = cuts_.view(),
                           .parts = parts_for(by_block ? 4 * size : size),
                           .min_count = batch.min_count,
                           .counts = counts.data(),
                           .next_task = next_task.data()};
      if (by_table) {
        table_->count(work, on_);
      } else if (by_block) {
        count_pairs_by_walk(work, on_);
      } else {
        count_by_walk(work, on_);
      }
    }
  }

  static std::span<const family> next_round(std::span<const family> families) {
    std::size_t size = 0;
    for (double work = 0; size < families.size() && work < most_occurrences_per_round;) work += families[size++].count;
    return families.first(size);
  }

  /// Enough tasks to fill the card a few times. No more: a part gives up on a hopeless stem later than the whole would.
  std::uint32_t parts_for(std::size_t stems) const {
    const std::size_t warps =
        on_.properties().multiprocessors * on_.properties().threads_per_multiprocessor / warp_size;
    return std::clamp<std::size_t>(2 * warps / stems, 1, cuts_.size() - 1);
  }

  /// The table's is infinite if it cannot serve.
  gpu_costs costs_of(const family_totals& work) const {
    const double per_stem = work.candidates / work.stems;
    const double merge = work.prefix_occurrences > 0 ? 2 * (work.rows + work.prefix_occurrences) : work.rows;
    const double channels_spanned = spikes_.channel_count() * (per_stem - 1) / (per_stem + 1);
    const double walks = spikes_.gaps.size() * (1 + std::floor(channels_spanned / most_channels_per_walk));
    gpu_costs costs{HUGE_VAL, walks * (merge + work.occurrences * (36 + window_spikes_ / 2))};

    const auto bytes = successor_table::bytes_for(index_);
    if (!bytes || (!table_ && *bytes > on_.memory().available() / 2)) return costs;
    const double making_list = std::min(merge, 3 * work.prefix_occurrences + work.occurrences);
    // To build the table and, for stems that have a prefix, the ranks.
    const double per_byte = work.prefix_occurrences > 0 ? 0.55 : 0.25;
    costs.table = std::ceil(per_stem / (2 * warp_size - 1)) * making_list +
                  std::ceil(per_stem / (warp_size - 1)) * 8 * work.occurrences + (table_ ? 0 : per_byte * *bytes);
    return costs;
  }

  /// Whether to count with the table, which is then built.
  bool prepare_table(const family_totals& work) {
    const gpu_costs costs = costs_of(work);
    if (tuning_.method == list_method::walk || costs.table == HUGE_VAL) return false;
    if (tuning_.method == list_method::automatic && costs.walk < costs.table) return false;
    if (!table_) table_.emplace(spikes_, index_, on_);
    return true;
  }

  /// The best form of the lists that there is memory for. The ranks are built if it needs them.
  list_form prepare_form(const family_totals& work, std::size_t stem_size) {
    constexpr double least_rows_per_entry = 4;
    // One warp stores a list by row, which takes a millisecond for so many.
    constexpr double most_stored_rows = 100'000;
    const bool is_sparse = work.rows >= least_rows_per_entry * work.prefix_occurrences;
    if (stem_size == 1 || (!is_sparse && stem_size > 2 && work.rows > most_stored_rows * work.stems) ||
        (!ranks_ && channel_ranks::bytes_for(index_.view()) > on_.memory().available() / 2))
      return list_form::merged;
    if (!ranks_) ranks_.emplace(index_.view(), on_);
    return is_sparse ? list_form::inherited : list_form::by_row;
  }

  const event_stream& spikes_;
  list_tuning tuning_;
  device& on_;
  job& host_;
  list_index index_;
  device_buffer<spike_index> cuts_;
  double window_spikes_;
  std::optional<successor_table> table_;
  std::optional<channel_ranks> ranks_;
};

}  // namespace

std::unique_ptr<candidate_counter> make_list_counter(const event_stream& spikes, const list_tuning& tuning, device& on,
                                                     job& host) {
  return std::make_unique<list_counter>(spikes, tuning, on, host);
}

}  // namespace spikemine::gpu
