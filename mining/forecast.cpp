#include "mining/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "mining/engine_table.hpp"
#include "mining/lists/lists.hpp"

namespace spikemine {
namespace {

double total_count(std::span<const episode_node> level) {
  double total = 0;
  for (const episode_node& node : level) total += node.count;
  return total;
}

}  // namespace

/// The work of all later levels, in units of this one's. From level to level its growth slows, and the faster the
/// thinner the margin by which the episodes are frequent. The constants are fitted to cortical cultures.
double forecast::later_levels(const candidate_batch& batch) const {
  const episode_tree& tree = batch.tree;
  if (tree.size() == 1) return 0;
  double growth = total_count(tree.back()) / total_count(tree[tree.size() - 2]);
  // The bound may have left each stem very few candidates.
  growth = std::min(growth, static_cast<double>(batch.size()) / batch.families.size());
  double margin = 1 - static_cast<double>(options_.min_count) * tree.back().size() / total_count(tree.back());
  double level = 1;
  double total = 0;
  for (std::size_t size = tree.size() + 1; size < options_.max_size.value_or(episode::max_size); ++size) {
    growth *= 1.35 * margin;
    margin *= 0.6;
    level *= 0.65 * growth;
    total += level;
  }
  return total;
}

/// 11 on 16 threads.
double forecast::speed_up() const { return std::pow(threads_, 0.87); }

double forecast::seconds_to_narrow(const event_stream& stream, const candidate_level& level) const {
  if (traits_of(options_.engine).engine != mining_engine::lists) return 0;
  return estimate_narrowing_seconds(stream, level) / speed_up();
}

double forecast::seconds_from(const event_stream& stream, const candidate_batch& batch) {
  if (well_ != &stream) {
    const double pace = spikes_begun_ == 0 ? 0 : watch_.seconds() / spikes_begun_;
    well_ = &stream;
    spikes_begun_ += stream.size();
    later_wells_seconds_ = pace * (total_spikes_ - spikes_begun_);
  }
  const double alone = traits_of(options_.engine).cpu_seconds(stream, batch);
  const double first = batch.families.front().node;
  const double per_stem = alone / speed_up() / (batch.families.back().node + 1 - first);
  const double stems = batch.tree.back().size();
  return per_stem * (stems - first + stems * later_levels(batch)) + later_wells_seconds_;
}

}  // namespace spikemine
