#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "analysis/lags/chain.hpp"
#include "mining/occurrences.hpp"

namespace spikemine::analysis {
namespace {

/// Up to this size a chain can be significant although its beginning is not.
constexpr std::size_t largest_core = 4;

struct candidate {
  chain path;
  /// The sum of its steps' scores.
  double score = 0;
  /// The test at each gap; empty unless the chain is significant.
  std::vector<evidence> gaps;

  bool significant() const { return !gaps.empty(); }
};

/// One way to extend a chain of the beam.
struct extension {
  const candidate* stem = nullptr;
  lag_peak peak;

  double score() const { return stem->score + peak.score; }

  candidate grown() const {
    candidate longer{stem->path, score()};
    longer.path.channels.push_back(peak.channel);
    longer.path.windows.push_back(peak.window);
    return longer;
  }
};

/// The tests at every gap, if no split of the chain leaves two independent parts. Without the splits that are not
/// gaps, a stranger could hide between two linked channels. A significant beginning has ruled out all but the last.
std::vector<evidence> certify(const correlograms& lags, const chain& whole, bool begins_significantly) {
  const std::size_t size = whole.channels.size();
  const threshold needed = lags.threshold_for(size);
  const threshold as_a_pair = lags.threshold_for(2);
  std::vector<evidence> gaps(size - 1);
  for (std::size_t gap = size - 1; gap-- > 0;) {
    gaps[gap] = test_split(lags, whole, first_members(gap + 1));
    const bool settled = begins_significantly && gap + 2 < size;
    if (!(settled ? as_a_pair : needed).passes(gaps[gap])) return {};
  }
  for (members part = 1; !begins_significantly && part < first_members(size); part += 2) {
    const bool is_gap = (part & (part + 1)) == 0;
    if (!is_gap && !needed.passes(test_split(lags, whole, part))) return {};
  }
  return gaps;
}

/// Keeps the `count` best, in order; the earlier of equals is the better.
template <class T>
void keep_best(std::vector<T>& items, std::size_t count, auto merit) {
  std::ranges::stable_sort(items, std::greater(), merit);
  items.resize(std::min(count, items.size()));
}

class beam_search {
 public:
  explicit beam_search(const correlograms& lags) : lags_(lags), width_(lags.options().beam) {
    for (std::uint32_t channel = 0; channel < lags.trains().size(); ++channel) beam_.push_back({{{channel}, {}}});
  }

  bool overflowed() const { return overflowed_; }

  /// Every significant chain that the beam comes upon, the shortest first.
  std::vector<candidate> run() {
    for (const lag_peak& peak : lags_.pairs()) consider(beam_[peak.train], peak);
    for (advance(); !beam_.empty() && size_ <= episode::max_size; advance()) {
      lags_.host().progress(fmt::format("looking for sequences of {} channels", size_));
      extend_beam();
    }
    return std::move(significant_);
  }

 private:
  void consider(const candidate& stem, const lag_peak& peak) {
    const auto clashes = [&](std::uint32_t channel) { return lags_.inseparable(channel, peak.channel); };
    if (peak.kind != extreme::peak || std::ranges::any_of(stem.path.channels, clashes)) return;
    if (needed_.passes(uncorrected_test(peak))) {
      promising_.push_back({&stem, peak});
    } else if (size_ < largest_core) {
      doubtful_.push_back({&stem, peak});
    }
  }

  /// Correlates the ends of the beam's chains with every channel, as many chains at a time as memory allows.
  void extend_beam() {
    const std::uint64_t room = std::min<std::uint64_t>(lags_.host().memory_budget() / 8, 256 << 20) / sizeof(tick);
    for (std::size_t first = 0, end = 0; first < beam_.size(); first = end) {
      for (std::uint64_t held = 0; end < beam_.size() && held <= room; ++end)
        held += lags_.trains()[beam_[end].path.channels.back()].size();
      std::vector<std::vector<tick>> ends(end - first);
      lags_.host().threads().for_each(ends.size(), [&](std::size_t i, unsigned) {
        ends[i] = spikes_in(lags_, beam_[first + i].path, first_members(size_ - 1), size_ - 2);
      });
      for (const lag_peak& peak : lags_.peaks_after(std::vector<train>(ends.begin(), ends.end())))
        consider(beam_[first + peak.train], peak);
    }
  }

  /// Tests the extensions, and makes the best of them the beam: significant ones first, then those whose last step
  /// alone scores best, so that the followers of one strong pair do not crowd out the rest.
  void advance() {
    const std::size_t most_tested = size_ == 2 ? promising_.size() : 4 * width_;
    overflowed_ = overflowed_ || promising_.size() > most_tested;
    keep_best(promising_, most_tested, &extension::score);
    std::vector<candidate> next(promising_.size());
    lags_.host().threads().for_each(next.size(), [&](std::size_t i, unsigned) {
      next[i] = promising_[i].grown();
      // The first window was chosen from a pair alone, against the most background, and is often too narrow.
      if (size_ > 2 && size_ <= largest_core + 1) refit_window(lags_, next[i].path, 0);
      next[i].gaps = certify(lags_, next[i].path, promising_[i].stem->significant());
    });
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (!next[i].significant() && size_ < largest_core) doubtful_.push_back(promising_[i]);
    }
    std::erase_if(next, [](const candidate& each) { return !each.significant(); });
    significant_.insert(significant_.end(), next.begin(), next.end());

    overflowed_ = overflowed_ || next.size() > width_;
    next.resize(std::min(next.size(), width_));
    keep_best(doubtful_, width_ - next.size(), [](const extension& each) { return each.peak.score; });
    for (const extension& each : doubtful_) next.push_back(each.grown());
    promising_.clear();
    doubtful_.clear();
    beam_ = std::move(next);
    needed_ = lags_.threshold_for(++size_);
  }

  const correlograms& lags_;
  std::size_t width_;
  std::size_t size_ = 2;  // of the extensions
  threshold needed_ = lags_.threshold_for(2);
  std::vector<candidate> beam_;
  std::vector<extension> promising_;
  std::vector<extension> doubtful_;
  std::vector<candidate> significant_;
  bool overflowed_ = false;
};

bool is_subsequence(std::span<const std::uint32_t> part, std::span<const std::uint32_t> whole) {
  std::size_t matched = 0;
  for (const std::uint32_t channel : whole) matched += matched < part.size() && part[matched] == channel ? 1 : 0;
  return matched == part.size();
}

/// The chains whose channels do not all come, in the same order, in a longer one.
std::vector<const candidate*> maximal(const correlograms& lags, std::span<const candidate> shortest_first) {
  std::vector<const candidate*> kept;
  std::vector<std::vector<const candidate*>> kept_with(lags.trains().size());
  for (std::size_t i = shortest_first.size(); i-- > 0;) {
    const candidate* each = &shortest_first[i];
    lags.host().check_stop();
    const auto& channels = each->path.channels;
    const auto rarest =
        std::ranges::min(channels, {}, [&](std::uint32_t channel) { return kept_with[channel].size(); });
    const auto holds_it = [&](const candidate* longer) { return is_subsequence(channels, longer->path.channels); };
    if (std::ranges::any_of(kept_with[rarest], holds_it)) continue;
    kept.push_back(each);
    for (const std::uint32_t channel : channels) kept_with[channel].push_back(each);
  }
  return kept;
}

significant_sequence describe(const correlograms& lags, const candidate& found) {
  significant_sequence sequence{
      .effect = std::ranges::min(found.gaps, {}, &evidence::effect).effect(),
      .log10_p = std::ranges::max(found.gaps, {}, &evidence::log_p).log_p / std::numbers::ln10};
  for (const std::uint32_t channel : found.path.channels)
    sequence.pattern.channels.push_back(lags.stream().origins[channel]);
  for (const lag_window window : found.path.windows) sequence.pattern.gaps.push_back(lags.bins().delays_in(window));
  for (const evidence& gap : found.gaps) sequence.delays_ms.push_back(lags.reported_ms(gap.delay));
  for_each_occurrence(sequence.pattern, lags.stream(), [&](std::span<const tick>) { ++sequence.count; });
  return sequence;
}

}  // namespace

sequence_search find_sequences(const correlograms& lags) {
  beam_search search(lags);
  const std::vector<candidate> significant = search.run();
  const std::vector<const candidate*> reported = maximal(lags, significant);
  sequence_search result{std::vector<significant_sequence>(reported.size()), search.overflowed()};
  lags.host().threads().for_each(reported.size(),
                                 [&](std::size_t i, unsigned) { result.sequences[i] = describe(lags, *reported[i]); });
  std::ranges::stable_sort(result.sequences, std::greater(), &significant_sequence::effect);
  return result;
}

}  // namespace spikemine::analysis
