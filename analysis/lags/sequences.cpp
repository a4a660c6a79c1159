#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <optional>
#include <utility>

#include "analysis/lags/best_few.hpp"
#include "analysis/lags/chain.hpp"
#include "analysis/lags/followers.hpp"
#include "core/arithmetic.hpp"
#include "mining/occurrences.hpp"

namespace spikemine::analysis {
namespace {

/// Up to this size a chain can be significant although its beginning is not.
constexpr std::size_t largest_core = 4;
/// A larger array has more chains, so the beam is wider by `analysis_options::beam` for each so many channels.
constexpr std::size_t channels_per_beam = 1024;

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

/// A longer chain has a significant beginning, so it is only one of the beam's extensions, and there are far fewer of
/// those than chains of `largest_core` channels.
threshold needed_for(const correlograms& lags, std::size_t size) {
  return lags.threshold_for(std::min(size, largest_core));
}

/// The tests at every gap, if no split of the chain leaves two independent parts. Without the splits that are not
/// gaps, a stranger could hide between two linked channels. A significant beginning has ruled out all but the last.
std::vector<evidence> certify(const correlograms& lags, const chain& whole, bool begins_significantly) {
  const std::size_t size = whole.channels.size();
  const threshold needed = needed_for(lags, size);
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

/// Drops from one stem's `peaks` those that skip a channel: whose spikes come only where an earlier one of the peaks
/// has come. The chain through that one will find them again. `ends` are the stem's last spikes.
void drop_skips(const correlograms& lags, train ends, std::vector<lag_peak>& peaks) {
  constexpr std::size_t most_relays = 3;
  const auto twice_middle = [](const lag_peak& peak) { return 2 * peak.window.first + peak.window.width; };
  std::ranges::stable_sort(peaks, {}, twice_middle);
  std::vector<lag_peak> kept;
  for (const lag_peak& peak : peaks) {
    best_few<lag_peak> relays(most_relays);
    for (const lag_peak& earlier : kept) {
      const tick step = (twice_middle(peak) - twice_middle(earlier)) * lags.bins().width() / 2;
      // A relay passes on no more than it gets.
      const bool is_enough = 2 * (earlier.observed - earlier.expected) >= peak.observed - peak.expected;
      if (is_enough && lags.is_searched(step) && !lags.inseparable(earlier.channel, peak.channel))
        relays.add(earlier, earlier.score);
    }
    std::optional<followers> after;
    const auto runs_through = [&](const lag_peak& relay) {
      if (!after)
        after.emplace(ends, lags.trains()[peak.channel], lags.bins().delays_in(peak.window), lags.bins().width());
      return after->run_through(lags.trains()[relay.channel], lags.bins().delays_in(relay.window), after->excess());
    };
    if (std::ranges::none_of(std::move(relays).take(), runs_through)) kept.push_back(peak);
  }
  peaks = std::move(kept);
}

class beam_search {
 public:
  explicit beam_search(const correlograms& lags)
      : lags_(lags), width_(lags.options().beam * divide_up(lags.trains().size(), channels_per_beam)) {
    for (std::uint32_t channel = 0; channel < lags.trains().size(); ++channel) beam_.push_back({{{channel}, {}}});
  }

  bool overflowed() const { return overflowed_; }

  /// Every significant chain that the beam comes upon, the shortest first.
  std::vector<candidate> run() {
    std::vector<std::vector<lag_peak>> promising(beam_.size());
    for (const lag_peak& peak : lags_.pairs()) {
      if (!lags_.is_copy(peak.train)) consider(beam_[peak.train], peak, promising[peak.train]);
    }
    add_unless_skips(0, lags_.trains(), promising);
    for (advance(); !beam_.empty() && size_ <= episode::max_size; advance()) {
      lags_.host().progress(fmt::format("looking for sequences of {} channels", size_));
      extend_beam();
    }
    return std::move(significant_);
  }

 private:
  void consider(const candidate& stem, const lag_peak& peak, std::vector<lag_peak>& promising) {
    const auto clashes = [&](std::uint32_t channel) { return lags_.inseparable(channel, peak.channel); };
    if (peak.kind != extreme::peak || lags_.is_copy(peak.channel) || std::ranges::any_of(stem.path.channels, clashes))
      return;
    if (may_reach(peak, needed_)) {
      promising.push_back(peak);
    } else if (size_ < largest_core) {
      doubtful_.add({&stem, peak}, peak.score);
    }
  }

  /// `ends` and `peaks` are for the chains of the beam from `first` on.
  void add_unless_skips(std::size_t first, std::span<const train> ends, std::span<std::vector<lag_peak>> peaks) {
    lags_.host().threads().for_each(ends.size(),
                                    [&](std::size_t i, unsigned) { drop_skips(lags_, ends[i], peaks[i]); });
    for (std::size_t i = 0; i < ends.size(); ++i) {
      for (const lag_peak& peak : peaks[i]) {
        const extension each{&beam_[first + i], peak};
        promising_.add(each, each.score());
      }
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
      const std::vector<train> trains(ends.begin(), ends.end());
      std::vector<std::vector<lag_peak>> promising(ends.size());
      lags_.for_peaks_after(
          trains, [&](const lag_peak& peak) { consider(beam_[first + peak.train], peak, promising[peak.train]); });
      add_unless_skips(first, trains, promising);
    }
  }

  /// Tests the extensions, and makes the best of them the beam: significant ones first, then those whose last step
  /// alone scores best, so that the followers of one strong pair do not crowd out the rest.
  void advance() {
    overflowed_ = overflowed_ || promising_.has_dropped_any();
    const std::vector<extension> tested = std::exchange(promising_, best_few<extension>(4 * width_)).take();
    std::vector<candidate> next(tested.size());
    lags_.host().threads().for_each(next.size(), [&](std::size_t i, unsigned) {
      next[i] = tested[i].grown();
      // The first window was chosen from a pair alone, against the most background, and is often too narrow.
      if (size_ > 2 && size_ <= largest_core + 1) refit_window(lags_, next[i].path, 0);
      next[i].gaps = certify(lags_, next[i].path, tested[i].stem->significant());
    });
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (!next[i].significant() && size_ < largest_core) doubtful_.add(tested[i], tested[i].peak.score);
    }
    std::erase_if(next, [](const candidate& each) { return !each.significant(); });
    significant_.insert(significant_.end(), next.begin(), next.end());

    overflowed_ = overflowed_ || next.size() > width_;
    next.resize(std::min(next.size(), width_));
    for (const extension& each : std::exchange(doubtful_, best_few<extension>(lags_.options().beam)).take()) {
      if (next.size() < width_) next.push_back(each.grown());
    }
    beam_ = std::move(next);
    needed_ = needed_for(lags_, ++size_);
  }

  const correlograms& lags_;
  std::size_t width_;
  std::size_t size_ = 2;  // of the extensions
  threshold needed_ = lags_.threshold_for(2);
  std::vector<candidate> beam_;
  /// Every promising pair is tested.
  best_few<extension> promising_{lags_.pairs().size()};
  best_few<extension> doubtful_{lags_.options().beam};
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
