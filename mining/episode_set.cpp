#include "mining/episode_set.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/arithmetic.hpp"

namespace spikemine {
namespace {

struct node_place {
  std::uint32_t well;
  std::uint32_t node;
};

/// A stable radix sort; comparison sorts took longer than the GPU takes to find the episodes.
void sort_by(std::span<node_place> places, thread_pool& threads, auto key) {
  constexpr unsigned digit_bits = 8;
  constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
  const std::size_t grain = std::max<std::size_t>(divide_up(places.size(), threads.size()), 12'000);
  std::atomic<std::uint32_t> differing = 0;
  threads.for_ranges(places.size(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
    std::uint32_t bits = 0;
    for (const node_place place : places.first(end).subspan(begin)) bits |= key(place) ^ key(places[0]);
    differing |= bits;
  });
  raw_vector<node_place> unsorted(places.size());
  // For each range of the places and each digit: how many have it, and then where the next of them goes.
  raw_vector<std::array<std::uint32_t, digit_mask + 1>> next(divide_up(places.size(), grain));
  for (unsigned shift = 0; shift < 32 && (differing >> shift) != 0; shift += digit_bits) {
    const auto digit_of = [&](node_place place) { return (key(place) >> shift) & digit_mask; };
    threads.for_ranges(places.size(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
      auto& counts = next[begin / grain];
      counts.fill(0);
      for (std::size_t i = begin; i < end; ++i) {
        unsorted[i] = places[i];
        ++counts[digit_of(places[i])];
      }
    });
    for (std::uint32_t digit = 0, total = 0; digit <= digit_mask; ++digit) {
      for (auto& counts : next) {
        const std::uint32_t count = std::exchange(counts[digit], total);
        total += count;
      }
    }
    threads.for_ranges(places.size(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
      auto& own = next[begin / grain];
      for (std::size_t i = begin; i < end; ++i) places[own[digit_of(unsorted[i])]++] = unsorted[i];
    });
  }
}

/// For each channel, the first that has its label; nothing if that is always itself.
std::vector<channel_id> rank_shared_labels(std::span<const channel> channels) {
  if (std::ranges::adjacent_find(channels, {}, &channel::label) == channels.end()) return {};
  std::vector<channel_id> ranks(channels.size());
  for (channel_id i = 1; i < ranks.size(); ++i)
    ranks[i] = channels[i].label == channels[i - 1].label ? ranks[i - 1] : i;
  return ranks;
}

}  // namespace

struct episode_set::storage {
  std::vector<mined_well> wells;
  std::vector<gap_window> gaps;
  raw_vector<node_place> order;
  /// Where each level ends in `order`.
  std::vector<std::size_t> level_ends;

  std::size_t level_of(std::size_t index) const {
    if (index >= order.size()) throw std::out_of_range("an episode set has no such index");
    return std::ranges::upper_bound(level_ends, index) - level_ends.begin();
  }

  const episode_node& node(std::size_t level, node_place place) const {
    return wells[place.well].tree[level][place.node];
  }

  /// Compares episodes by their labels and gaps, position by position.
  std::strong_ordering compare(std::size_t level, node_place a, node_place b,
                               std::span<const channel_id> label_ranks) const {
    const episode_node& left = node(level, a);
    const episode_node& right = node(level, b);
    const auto prefixes = level == 0 ? std::strong_ordering::equal
                                     : compare(level - 1, {a.well, left.prefix}, {b.well, right.prefix}, label_ranks);
    const auto key = [&](std::uint32_t well, step last) {
      return std::pair(last.gap(), label_ranks[wells[well].origins[last.channel()]]);
    };
    return std::is_neq(prefixes) ? prefixes : key(a.well, left.last) <=> key(b.well, right.last);
  }

  std::span<node_place> places_of(std::size_t level) {
    return std::span(order).first(level_ends[level]).subspan(level == 0 ? 0 : level_ends[level - 1]);
  }

  /// `label_ranks` is by channel, and empty if no two share a label.
  void sort_by_episode(std::size_t level, std::span<const channel_id> label_ranks) {
    const std::span places = places_of(level);
    auto next = places.begin();
    for (std::uint32_t well = 0; well < wells.size(); ++well) {
      if (level >= wells[well].tree.size()) continue;
      for (std::uint32_t i = 0; i < wells[well].tree[level].size(); ++i) *next++ = {well, i};
    }
    // Each well's episodes are in order already, and those of different wells differ in their first channel.
    // Only where wells share labels must whole episodes be compared.
    if (wells.size() > 1) {
      thread_pool alone(1);
      sort_by(places, alone,
              [&](node_place place) { return wells[place.well].origins[node(level, place).first_channel]; });
    }
    if (!label_ranks.empty()) {
      std::ranges::stable_sort(
          places, [&](node_place a, node_place b) { return std::is_lt(compare(level, a, b, label_ranks)); });
    }
  }
};

episode_set make_episode_set(std::vector<mined_well> wells, std::vector<gap_window> gaps, const recording& spikes,
                             job& host) {
  const auto content = std::make_shared<episode_set::storage>();
  content->wells = std::move(wells);
  content->gaps = std::move(gaps);
  std::vector<std::size_t>& ends = content->level_ends;
  for (const mined_well& well : content->wells) {
    ends.resize(std::max(ends.size(), well.tree.size()));
    for (std::size_t level = 0; level < well.tree.size(); ++level) ends[level] += well.tree[level].size();
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  content->order.resize(ends.empty() ? 0 : ends.back());
  touch_pages(content->order.data(), content->order.size() * sizeof(node_place), host.threads());
  const std::vector<channel_id> label_ranks = rank_shared_labels(spikes.channels());
  host.threads().for_each(ends.size(),
                          [&](std::size_t level, unsigned) { content->sort_by_episode(level, label_ranks); });
  for (std::size_t level = 0; level < ends.size(); ++level) {
    sort_by(content->places_of(level), host.threads(),
            [&all = *content, level](node_place place) { return ~all.node(level, place).count; });
  }
  return episode_set(content);
}

episode_set::episode_set() : content_(std::make_shared<storage>()) {}

std::size_t episode_set::size() const { return content_->order.size(); }

std::uint64_t episode_set::count(std::size_t index) const {
  const std::size_t level = content_->level_of(index);
  return content_->node(level, content_->order[index]).count;
}

void episode_set::get(std::size_t index, episode& sequence) const {
  const std::size_t top = content_->level_of(index);
  sequence.channels.resize(top + 1);
  sequence.gaps.resize(top);
  node_place place = content_->order[index];
  for (std::size_t level = top + 1; level-- > 0;) {
    const episode_node& node = content_->node(level, place);
    sequence.channels[level] = content_->wells[place.well].origins[node.last.channel()];
    if (level > 0) sequence.gaps[level - 1] = content_->gaps[node.last.gap()];
    place.node = node.prefix;
  }
}

}  // namespace spikemine
