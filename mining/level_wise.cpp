#include "mining/level_wise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <spikemine/error.hpp>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "mining/engine_table.hpp"
#include "mining/episode_set.hpp"
#include "mining/episode_text.hpp"
#include "mining/join.hpp"

namespace spikemine {
namespace {

/// Enough to fill a GPU several times over, and few enough to notice soon that a search explodes.
constexpr std::size_t most_batch_candidates = std::size_t{1} << 22;
constexpr std::size_t least_batch_candidates = std::size_t{1} << 16;

/// An episode's node, its place in the sorted set, and what joining it takes.
constexpr std::size_t bytes_per_episode = 48;

/// The frequent channels of each well that has any.
std::vector<std::vector<channel_id>> frequent_channels(const recording& spikes, const stream_cutter& cutter,
                                                       std::uint64_t min_count) {
  std::map<std::string_view, std::size_t> group_of_well;
  std::vector<std::vector<channel_id>> groups;
  for (channel_id channel = 0; channel < spikes.channels().size(); ++channel) {
    if (cutter.count(channel) < min_count) continue;
    const auto [found, is_new] = group_of_well.try_emplace(spikes.channels()[channel].well, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(channel);
  }
  return groups;
}

class search {
 public:
  search(const mining_options& options, job& host) : options_(options), host_(host) {}

  mined_episodes run(const recording& spikes, const counter_factory& engine) {
    std::vector<gap_window> gaps = options_.gaps;
    std::ranges::sort(gaps);
    gaps.erase(std::unique(gaps.begin(), gaps.end()), gaps.end());

    const stopwatch watch;
    const stream_cutter cutter(spikes, host_);
    const auto groups = frequent_channels(spikes, cutter, options_.min_count);
    std::vector<event_stream> streams = cutter.cut(groups, gaps);
    for (const event_stream& stream : streams) plant_tree(stream);
    levels_.push_back({.size = 1,
                       .candidates = spikes.channels().size(),
                       .removed_by_count = spikes.channels().size() - found_,
                       .frequent = found_,
                       .engine = "tally",
                       .seconds = watch.seconds()});
    check_limits();

    for (std::size_t well = 0; well < streams.size(); ++well) {
      where_ = streams.size() > 1 ? fmt::format("well {} of {}, ", well + 1, streams.size()) : "";
      if (options_.max_size != 1) grow(wells_[well].tree, streams[well], engine);
      streams[well] = {};
    }
    return {make_episode_set(std::move(wells_), std::move(gaps), spikes, host_), std::move(levels_)};
  }

 private:
  void plant_tree(const event_stream& stream) {
    wells_.push_back({stream.origins, episode_tree(1)});
    for (std::uint32_t channel = 0; channel < stream.channel_count(); ++channel) {
      const auto count = static_cast<std::uint32_t>(stream.spikes_on(channel));
      wells_.back().tree[0].push_back({0, 0, step::to(channel, 0), channel, count});
    }
    found_ += stream.channel_count();
  }

  void grow(episode_tree& tree, const event_stream& stream, const counter_factory& engine) {
    stopwatch watch;
    const std::unique_ptr<candidate_counter> counter = engine(stream);
    while (tree.size() != options_.max_size) {
      raw_vector<episode_node> level = count_next_level(tree, stream, *counter);
      if (levels_.size() > tree.size()) levels_[tree.size()].seconds += watch.lap();
      if (level.empty()) return;
      if (tree.size() == episode::max_size) {
        throw limit_error(
            fmt::format("there are frequent episodes of more than {0} channels, the most that can be "
                        "reported; pass --max-size {0} or less, or raise --min-count",
                        episode::max_size));
      }
      tree.push_back(std::move(level));
    }
  }

  raw_vector<episode_node> count_next_level(const episode_tree& tree, const event_stream& stream,
                                            candidate_counter& counter) {
    // The published engines spell candidates out, at 4 bytes a channel; a batch may take an eighth of the budget.
    const std::size_t most = std::min(most_batch_candidates, host_.memory_budget() / 8 / (4 * tree.size() + 48));
    level_join join(tree, stream.gaps.size(), options_, host_.threads());
    raw_vector<episode_node> level;
    const std::uint64_t candidates = join.candidates();
    if (candidates == 0) return level;
    const auto report_progress = [&] {
      host_.progress(fmt::format("{}{} found; counting {} of size {}", where_, with_commas(found_),
                                 counted(join.candidates(), "candidate"), tree.size() + 1));
    };
    report_progress();
    join.narrow_with(counter);

    if (levels_.size() == tree.size()) levels_.push_back({.size = tree.size() + 1});
    level_report& report = levels_[tree.size()];
    report.candidates += candidates;
    report.removed_by_preelim += candidates - join.candidates();
    while (join.next_batch(std::min(most, 4 * (options_.max_episodes - found_) + least_batch_candidates))) {
      report_progress();
      const batch_result result = counter.count(join.batch());
      found_ += result.frequent.size();
      check_limits();
      join.add_nodes(result.frequent, level);
      if (report.engine.empty()) report.engine = result.engine;
      report.removed_by_preelim += result.removed_by_preelim;
      report.frequent += result.frequent.size();
    }
    if (report.engine.empty()) report.engine = name_of(options_.engine);
    report.removed_by_count = report.candidates - report.removed_by_preelim - report.frequent;
    return level;
  }

  void check_limits() const {
    if (found_ > options_.max_episodes) {
      throw limit_error(
          fmt::format("the search has found more than {}; try --min-count {}, or set --max-size or --max-episodes",
                      counted(options_.max_episodes, "episode"), suggested_min_count()));
    }
    if (found_ * bytes_per_episode > host_.memory_budget() / 2) {
      throw limit_error(
          fmt::format("{} are more than a memory budget of {} can hold; try --min-count {}, or set "
                      "--max-size or --memory-limit",
                      counted(found_, "frequent episode"), format_bytes(host_.memory_budget()), suggested_min_count()));
    }
  }

  /// A count that only a few thousand of the episodes found so far reach, which leaves room for the longer ones.
  std::uint64_t suggested_min_count() const {
    std::vector<std::uint32_t> counts;
    for (const mined_well& well : wells_) {
      for (const auto& level : well.tree) {
        for (const episode_node& node : level) counts.push_back(node.count);
      }
    }
    const std::size_t rank = std::min<std::size_t>({counts.size() / 2, options_.max_episodes / 8, 2000});
    std::ranges::nth_element(counts, counts.begin() + rank, std::greater());
    return std::uint64_t{counts[rank]} + 1;
  }

  const mining_options& options_;
  job& host_;
  std::vector<mined_well> wells_;
  std::vector<level_report> levels_;
  std::uint64_t found_ = 0;
  std::string where_;
};

}  // namespace

void check_options(const mining_options& options) {
  if (options.gaps.empty()) throw input_error("no gap window was given; pass one such as --gap 0:5");
  if (options.gaps.size() > step::max_gaps) throw input_error(fmt::format("more than {} gap windows", step::max_gaps));
  std::ranges::for_each(options.gaps, check_gap);
  if (options.min_count == 0) throw input_error("--min-count must be 1 or more");
  if (options.max_size && (*options.max_size == 0 || *options.max_size > episode::max_size)) {
    throw input_error(fmt::format("--max-size must be from 1 to {}", episode::max_size));
  }
  if (options.max_episodes == 0 || options.max_episodes > 2'000'000'000) {
    throw input_error("--max-episodes must be from 1 to 2,000,000,000");
  }
  if (!options.preelim && !traits_of(options.engine).has_preelim) {
    throw input_error(
        fmt::format("--no-preelim applies to an engine that begins with PreElim, such as hybrid; {} has no such pass",
                    name_of(options.engine)));
  }
}

mined_episodes mine_level_wise(const recording& spikes, const mining_options& options, const counter_factory& engine,
                               job& host) {
  check_options(options);
  return search(options, host).run(spikes, engine);
}

}  // namespace spikemine
