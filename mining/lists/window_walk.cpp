#include "mining/lists/window_walk.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace spikemine {
namespace {

std::size_t room_for_brood(const event_stream& stream) {
  std::int32_t room = std::min(window_walk::brood_entries, stream.size());
  for (std::uint32_t channel = 0; channel < stream.channel_count(); ++channel)
    room = std::max(room, stream.spikes_on(channel));
  return room;
}

/// The spikes that inherit from entry `i`: from where the next entry's window begins, that one offers a later start.
spike_range heirs_of(std::span<const list_entry> list, std::size_t i, const list_index& index, std::uint32_t gap) {
  constexpr std::size_t look_ahead = 8;
  const spike_range* successors = index.successors[gap].data();
  if (i + look_ahead < list.size()) {
    __builtin_prefetch(&successors[list[i + look_ahead].end]);
    __builtin_prefetch(&index.stream.channels[list[i + look_ahead].end]);
  }
  const spike_range window = successors[list[i].end];
  return {window.begin, i + 1 < list.size() ? std::min(window.end, successors[list[i + 1].end].begin) : window.end};
}

/// Whether the batch's stems are so few that most episodes of a level lead to none of them.
bool is_sparse(const list_task& task, std::size_t level) {
  const candidate_batch& batch = task.batch;
  const double share = (batch.families.back().node - batch.families.front().node + 1.0) / batch.tree.back().size();
  return share * batch.tree[level].size() > 16.0 * batch.families.size();
}

/// Calls `visit(entry)` for the list that is one step longer, from the spikes of that step's channel alone.
void for_entries_after(std::span<const list_entry> list, step next, const list_task& task, auto visit) {
  const std::span<const spike_index> train = task.index.train(next.channel(), task.part);
  auto spike = train.begin();
  for (std::size_t i = 0; i < list.size(); ++i) {
    const spike_range heirs = heirs_of(list, i, task.index, next.gap());
    while (spike != train.end() && *spike < heirs.begin) ++spike;
    for (; spike != train.end() && *spike < heirs.end; ++spike) visit(list_entry{*spike, list[i].start});
  }
}

/// Counts a stem's candidates one at a time.
void count_by_merging(const list_task& task, const family& stem, std::span<const list_entry> list,
                      std::vector<counted_candidate>& found) {
  for (std::uint32_t i = 0; i < stem.size; ++i) {
    const step next = task.batch.steps_of(stem)[i];
    if (next.channel() == stem.barred_channel) continue;
    spike_index floor = 0;
    std::uint32_t count = 0;
    for_entries_after(list, next, task, [&](list_entry entry) {
      if (entry.start < floor) return;
      floor = entry.end + 1;
      ++count;
    });
    if (count >= (task.is_whole_stream() ? task.batch.min_count : 1))
      found.push_back({stem.first_candidate + i, count});
  }
}

}  // namespace

bool window_walk::is_merging_faster(std::size_t entries, std::size_t channels, std::size_t rows) const {
  constexpr double visits_per_merged_entry = 12;  // that cost the same
  return visits_per_merged_entry * entries * channels + rows < window_spikes_ * entries;
}

std::uint64_t window_walk::bytes_for(const event_stream& stream, std::size_t stem_size) {
  return stem_size * room_for_brood(stream) * sizeof(list_entry) +
         stream.channel_count() * (sizeof(tally) + sizeof(outlet) + sizeof(std::uint32_t));
}

std::span<const list_entry> window_walk::list_of(const list_task& task, std::size_t level, std::uint32_t node) {
  const brood& held = broods_[level];
  if (node - held.first_node >= held.lists.size()) raise_brood(task, level, node);
  return held.lists[node - held.first_node];
}

void window_walk::raise_brood(const list_task& task, std::size_t level, std::uint32_t first_node) {
  const list_index& index = task.index;
  brood& young = broods_[level];
  young.first_node = first_node;
  young.lists.clear();
  if (level == 0) {
    list_entry* next = young.room.data();
    for (const spike_index spike : index.train(first_node, task.part)) *next++ = {spike, index.starts[spike]};
    young.lists.emplace_back(young.room.data(), next);
    return;
  }

  const auto nodes = std::span(task.batch.tree[level]).subspan(first_node);
  const std::span<const list_entry> parent = list_of(task, level - 1, nodes[0].prefix);
  const std::uint32_t gap = nodes[0].last.gap();
  std::span<list_entry> free = young.room;
  const bool is_alone = is_sparse(task, level) && is_merging_faster(parent.size(), 2, 0);
  for (const episode_node& node : nodes.first(is_alone ? 1 : nodes.size())) {
    const std::size_t most = index.stream.spikes_on(node.last.channel());
    if (node.prefix != nodes[0].prefix || node.last.gap() != gap || most > free.size()) break;
    outlets_[node.last.channel()] = {free.data(), 1};
    young.lists.push_back(free.first(most));
    free = free.subspan(most);
  }
  const auto add = [&](std::uint32_t channel, list_entry entry) {
    outlet& out = outlets_[channel];
    *out.next = entry;
    out.next += out.stride;
  };
  if (is_merging_faster(parent.size(), young.lists.size(), young.room.size() - free.size())) {
    for (const episode_node& node : nodes.first(young.lists.size()))
      for_entries_after(parent, node.last, task, [&](list_entry entry) { add(node.last.channel(), entry); });
  } else {
    for (std::size_t i = 0; i < parent.size(); ++i) {
      const spike_index start = parent[i].start;
      const spike_range heirs = heirs_of(parent, i, index, gap);
      for (spike_index spike = heirs.begin; spike < heirs.end; ++spike)
        add(index.stream.channels[spike], {spike, start});
    }
  }
  for (std::size_t i = 0; i < young.lists.size(); ++i) {
    outlet& out = outlets_[nodes[i].last.channel()];
    young.lists[i] = {young.lists[i].data(), out.next};
    out = {&spare_, 0};
  }
}

/// Counts those of the stem's candidates that end in `steps`, which share a gap. A long walk leaves few channels
/// untouched, and is faster for not noting which.
template <bool TouchesAll>
void window_walk::count(const list_task& task, const family& stem, std::span<const list_entry> list,
                        std::span<const step> steps, std::vector<counted_candidate>& found) {
  const std::uint32_t* channels = task.index.stream.channels.data();
  const std::size_t entries_per_look = 32 + steps.size() / 8;  // at whether any candidate can still be frequent
  tally* const tallies = tallies_.data();
  std::size_t touched = TouchesAll ? tallies_.size() : 0;
  if (TouchesAll) std::iota(touched_.begin(), touched_.end(), 0);
  const std::int64_t lag = allowed_lag(stem, task.batch.min_count);
  tally own{};
  const auto is_alive = [&](step next) { return tallies_[next.channel()].count + lag >= own.count; };
  for (std::size_t i = 0, next_look = entries_per_look; i < list.size(); ++i) {
    const list_entry entry = list[i];
    const spike_range heirs = heirs_of(list, i, task.index, steps[0].gap());
    for (spike_index spike = heirs.begin; spike < heirs.end; ++spike) {
      tally& seen = tallies[channels[spike]];
      if constexpr (!TouchesAll) {
        touched_[touched] = channels[spike];
        touched += seen.count == 0 ? 1 : 0;
      }
      const int accepted = entry.start >= seen.floor ? 1 : 0;
      seen = {std::max(seen.floor, (spike + 1) * accepted), seen.count + accepted};
    }
    if (entry.start >= own.floor) own = {entry.end + 1, own.count + 1};
    if (i < next_look) continue;
    if (std::ranges::none_of(steps, is_alive)) break;
    next_look += entries_per_look;
  }

  const std::size_t found_before = found.size();
  const std::uint32_t least = task.is_whole_stream() ? task.batch.min_count : 1;
  for (const std::uint32_t channel : std::span(touched_).first(touched)) {
    const std::uint32_t count = std::exchange(tallies_[channel], {}).count;
    if (count < least || channel == stem.barred_channel) continue;
    const auto next = std::ranges::lower_bound(steps, channel, {}, &step::channel);
    if (next == steps.end() || next->channel() != channel) continue;
    found.push_back(
        {stem.first_candidate + static_cast<std::uint32_t>(&*next - task.batch.steps_of(stem).data()), count});
  }
  std::ranges::sort(std::span(found).subspan(found_before), {}, &counted_candidate::number);
}

std::vector<counted_candidate> window_walk::run(const list_task& task) {
  const event_stream& stream = task.index.stream;
  if (tallies_.empty()) {
    outlets_.assign(stream.channel_count(), {&spare_, 0});
    tallies_.resize(stream.channel_count());
    touched_.resize(stream.channel_count() + 1);
    brood_room_ = room_for_brood(stream);
    window_spikes_ = stream.mean_window_spikes();
  }
  broods_.resize(task.batch.stem_size());
  for (brood& held : broods_) {
    held.lists.clear();
    held.room.resize(brood_room_);
  }
  std::vector<counted_candidate> found;
  for (const family& stem : task.families) {
    task.host.check_stop();
    const std::span<const list_entry> list = list_of(task, broods_.size() - 1, stem.node);
    if (is_merging_faster(list.size(), stem.size, stem.size * stream.times.size() / stream.channel_count())) {
      count_by_merging(task, stem, list, found);
      continue;
    }
    for (std::span<const step> steps = task.batch.steps_of(stem); !steps.empty();) {
      const std::size_t alike = std::ranges::upper_bound(steps, steps[0].gap(), {}, &step::gap) - steps.begin();
      if (list.size() >= tallies_.size() / 4) {
        count<true>(task, stem, list, steps.first(alike), found);
      } else {
        count<false>(task, stem, list, steps.first(alike), found);
      }
      steps = steps.subspan(alike);
    }
  }
  return found;
}

}  // namespace spikemine
