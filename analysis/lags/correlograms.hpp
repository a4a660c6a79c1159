#pragma once

#include <functional>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/lags/lag_test.hpp"
#include "analysis/well.hpp"
#include "core/job.hpp"

namespace spikemine::analysis {

/// With 16 points of a grid to a bin, one more or less is far below any effect worth reporting.
constexpr bool is_coarse(tick grid) { return 16 * grid > millisecond; }

/// Bins that each hold as many points of a `grid`, for otherwise the grid itself would show as peaks. None is searched
/// if the grid is coarser than `options.max_delay`.
lag_bins bins_for(const analysis_options& options, tick grid);

/// The peaks and troughs between all pairs of a well's channels, and the tests of them that links and sequences share.
/// Channels have the numbers of its `spike_trains`.
class correlograms {
 public:
  /// Makes two passes over all pairs.
  correlograms(const spike_trains& spikes, const lag_bins& bins, const analysis_options& options,
               std::unique_ptr<peak_finder> finder, job& host);

  const event_stream& stream() const { return stream_; }
  const lag_bins& bins() const { return bins_; }
  const analysis_options& options() const { return options_; }
  job& host() const { return host_; }

  std::span<const train> trains() const { return trains_; }

  /// Calls `take` with the peaks of every channel after each of `trains`, in order, at the delays that are searched.
  void for_peaks_after(std::span<const train> trains, const std::function<void(const lag_peak&)>& take) const;

  /// Those of every kind after each channel that may be significant, and the best `options().beam` other peaks.
  std::span<const lag_peak> pairs() const { return pairs_; }

  /// Whether a mean delay lies between the user's bounds, or only seems to pass one.
  bool is_searched(tick delay) const;

  /// `test_window`, with a p of 1 for a peak outside the delays that are searched, and for what a rhythm could explain.
  evidence test(train anchors, train targets, lag_window window, extreme kind) const;

  /// What a finding of `size` channels must reach. The error rate is shared out over
  /// everything that could have been found, so it holds however the search chose its candidates.
  threshold threshold_for(std::size_t size, extreme kind = extreme::peak) const;

  /// The strongest first.
  const std::vector<suspected_artefact>& artefacts() const { return artefacts_; }

  /// Whether two channels are the same, or a suspected artefact.
  bool inseparable(std::uint32_t a, std::uint32_t b) const { return a == b || suspects_.contains(std::minmax(a, b)); }

  /// Whether a channel mostly repeats the spikes of a busier one, which then stands for both.
  bool is_copy(std::uint32_t channel) const { return is_copy_[channel]; }

  /// A delay as it is reported: to 0.01 ms, and at the user's bound if it only seems to pass that.
  double reported_ms(tick delay) const;

 private:
  void for_peaks(std::span<const train> trains, const peak_search& search,
                 const std::function<void(const lag_peak&)>& take) const;
  void find_pairs();
  void find_artefacts();
  void find_copies();
  void suspect(std::uint32_t a, std::uint32_t b, std::uint64_t coincidences);

  const event_stream& stream_;
  lag_bins bins_;
  const analysis_options& options_;
  double min_effect_;
  std::unique_ptr<peak_finder> finder_;
  job& host_;
  std::span<const train> trains_;
  std::vector<lag_peak> pairs_;
  std::vector<suspected_artefact> artefacts_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> suspects_;
  std::vector<bool> is_copy_;
};

/// The strongest first.
std::vector<functional_link> find_links(const correlograms& lags);

struct sequence_search {
  /// Maximal ones, the strongest first.
  std::vector<significant_sequence> sequences;
  /// Whether the beam was too narrow for all the significant sequences of some size.
  bool overflowed = false;
};

sequence_search find_sequences(const correlograms& lags);

}  // namespace spikemine::analysis
