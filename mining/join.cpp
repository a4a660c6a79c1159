#include "mining/join.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"

namespace spikemine {
namespace {

/// How many of so many stems or episodes a thread takes at a time. Waking the threads costs more than a few are worth.
std::size_t grain_for(std::size_t count) { return count < 20'000 ? 20'000 : 4096; }

}  // namespace

void level_join::keep_families(std::size_t count, auto family_at) {
  const std::size_t grain = grain_for(count);
  // For each range of stems: first how many families and numbers it has, and then how many those before it do.
  std::vector<std::size_t> kept(divide_up(count, grain) + 1);
  std::vector<std::uint64_t> numbered(kept.size());
  std::vector<std::uint64_t> candidates(kept.size());
  threads_.for_ranges(count, grain, [&](std::size_t begin, std::size_t end, unsigned) {
    std::size_t families = 0;
    std::uint64_t steps = 0;
    std::uint64_t total = 0;
    for (std::size_t i = begin; i < end; ++i) {
      const family stem = family_at(i);
      const std::uint32_t own = candidates_in(stem);
      families += own > 0 ? 1 : 0;
      steps += own > 0 ? stem.size : 0;
      total += own;
    }
    kept[begin / grain + 1] = families;
    candidates[begin / grain] = total;
    numbered[begin / grain + 1] = steps;
  });
  std::partial_sum(kept.begin(), kept.end(), kept.begin());
  std::partial_sum(numbered.begin(), numbered.end(), numbered.begin());
  raw_vector<family> families(kept.back());
  threads_.for_ranges(count, grain, [&](std::size_t begin, std::size_t end, unsigned) {
    family* next = families.data() + kept[begin / grain];
    auto number = static_cast<std::uint32_t>(numbered[begin / grain]);
    for (std::size_t i = begin; i < end; ++i) {
      family stem = family_at(i);
      if (stem.size <= gap_count_ && candidates_in(stem) == 0) continue;
      stem.first_candidate = number;
      number += stem.size;
      *next++ = stem;
    }
  });
  families_ = std::move(families);
  numbered_ = numbered.back();
  candidates_ = std::reduce(candidates.begin(), candidates.end());
}

level_join::level_join(const episode_tree& tree, std::size_t gap_count, const mining_options& options,
                       thread_pool& threads)
    : tree_(tree), threads_(threads), gap_count_(gap_count), min_count_(options.min_count) {
  const raw_vector<std::uint32_t> first_step = list_steps();
  keep_families(tree.back().size(), [&](std::uint32_t node) {
    const episode_node& stem = tree.back()[node];
    const std::uint32_t first = first_step[stem.suffix];
    // The suffix's children already avoid every channel of the stem but its first.
    const std::uint32_t barred = options.repeats ? no_channel : stem.first_channel;
    return family{node, stem.prefix, stem.last, stem.count, first, first_step[stem.suffix + 1] - first, 0, barred};
  });
}

raw_vector<std::uint32_t> level_join::list_steps() {
  const auto& stems = tree_.back();
  if (tree_.size() == 1) {  // the suffix of a single channel is empty, and every step extends that
    for (std::uint32_t gap = 0; gap < gap_count_; ++gap) {
      for (std::uint32_t channel = 0; channel < stems.size(); ++channel) steps_.push_back(step::to(channel, gap));
    }
    return {0, static_cast<std::uint32_t>(steps_.size())};
  }
  steps_.resize(stems.size());
  raw_vector<std::uint32_t> first_step(tree_[tree_.size() - 2].size() + 1);
  threads_.for_ranges(stems.size(), grain_for(stems.size()), [&](std::size_t begin, std::size_t end, unsigned) {
    std::size_t parent = begin == 0 ? 0 : stems[begin - 1].prefix + 1;
    for (std::size_t i = begin; i < end; ++i) {
      steps_[i] = stems[i].last;
      for (; parent <= stems[i].prefix; ++parent) first_step[parent] = i;
    }
  });
  std::fill(first_step.begin() + stems.back().prefix + 1, first_step.end(), stems.size());
  return first_step;
}

std::uint32_t level_join::candidates_in(const family& stem) const {
  const auto steps = std::span(steps_).subspan(stem.first_step, stem.size);
  std::uint32_t allowed = stem.size;
  for (std::uint32_t gap = 0; stem.barred_channel != no_channel && gap < gap_count_; ++gap) {
    if (std::ranges::binary_search(steps, step::to(stem.barred_channel, gap).code, {}, &step::code)) --allowed;
  }
  return allowed;
}

void level_join::narrow_with(candidate_counter& counter) {
  if (tree_.size() == 1 || families_.empty() || !counter.narrow({tree_, steps_, families_, min_count_})) return;
  keep_families(families_.size(), [&](std::size_t i) { return families_[i]; });
}

bool level_join::next_batch(std::size_t most) {
  const std::size_t first = handed_out_;
  if (first == 0 && numbered_ <= most) handed_out_ = families_.size();
  for (std::uint32_t numbered = 0; handed_out_ < families_.size() && (numbered < most || numbered == 0);) {
    family& stem = families_[handed_out_++];
    stem.first_candidate = numbered;
    numbered += stem.size;
  }
  batch_ = std::span(families_).subspan(first, handed_out_ - first);
  return !batch_.empty();
}

void level_join::add_nodes(std::span<const counted_candidate> frequent, raw_vector<episode_node>& level) const {
  const std::size_t before = level.size();
  level.resize(before + frequent.size());
  threads_.for_ranges(frequent.size(), grain_for(frequent.size()), [&](std::size_t begin, std::size_t end, unsigned) {
    auto stem = std::ranges::upper_bound(batch_, frequent[begin].number, {}, &family::first_candidate) - 1;
    for (std::size_t i = begin; i < end; ++i) {
      const auto [number, count] = frequent[i];
      while (number >= stem->first_candidate + stem->size) ++stem;
      const std::uint32_t joined = stem->first_step + (number - stem->first_candidate);
      const std::uint32_t suffix = tree_.size() == 1 ? steps_[joined].channel() : joined;
      level[before + i] = {stem->node, suffix, steps_[joined], tree_.back()[stem->node].first_channel, count};
    }
  });
}

}  // namespace spikemine
