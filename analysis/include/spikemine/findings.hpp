#pragma once

// What `analyze` takes and gives. docs/measures.md and docs/significance.md have the methods.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/episode.hpp>
#include <spikemine/execution.hpp>
#include <spikemine/recording.hpp>
#include <spikemine/table.hpp>

namespace spikemine {

namespace analysis {
struct well;
struct well_activity;
struct well_wiring;
}  // namespace analysis

enum class burst_rule { max_gap, max_interval };
enum class network_burst_rule { max_gap, rate };
enum class link_rule { model, window };

/// The parameters of `burst_rule::max_interval`.
struct max_interval_limits {
  /// A burst opens with an interval under `begin`, and closes before one over `end`.
  tick begin = 100 * millisecond;
  tick end = 250 * millisecond;
  /// Bursts that are closer than this become one.
  tick gap = 800 * millisecond;
  /// The least that a burst then has.
  tick duration = 50 * millisecond;
  std::uint64_t spikes = 5;
};

struct analysis_options {
  /// Delays are searched in bins of 1 ms, from the one that holds `min_delay` to the one that holds `max_delay`.
  tick min_delay = millisecond;
  tick max_delay = 25 * millisecond;
  /// The chance of any false finding in a well.
  double alpha = 0.05;
  /// A finding is at least this many times as frequent as expected, or as rare. With 0, each method uses its own.
  double min_effect = 0;
  /// How many sequences of each size are extended, for each 1,024 channels.
  std::size_t beam = 2048;
  /// Spikes in these intervals are left out.
  std::vector<time_interval> exclude_times;
  /// So are those within this long after each of the recording's triggers.
  tick exclude_after_triggers = 0;
  /// How often to repeat the analysis with each channel shifted.
  std::size_t controls = 0;
  /// Thins each well to this many spikes.
  std::optional<std::uint64_t> match_spikes;
  /// For all that is drawn at random.
  std::uint64_t seed = 1;
  /// The steps to run, of "measures", "order", "links" and "sequences". Empty for all.
  std::vector<std::string> only;
  /// An electrode with at least this many spikes a minute is active.
  double min_spikes_per_min = 5;

  // docs/analyze-reference.md explains the rest, and says what stands in for those without a value.
  /// When the recording began and ended. A spike at its end counts.
  std::optional<time_interval> span;
  bool keep_noise = false;

  std::optional<burst_rule> burst_method;
  tick burst_gap = 100 * millisecond;
  std::uint64_t burst_spikes = 5;
  std::optional<max_interval_limits> max_interval;

  std::optional<network_burst_rule> network_burst_method;
  tick network_burst_gap = 100 * millisecond;
  std::optional<std::uint64_t> network_burst_spikes;
  std::optional<double> network_burst_percent;
  double network_burst_ratio = 3;
  tick network_burst_smoothing = 20 * millisecond;

  tick network_spike_bin = 3 * millisecond;
  std::optional<std::uint64_t> network_spike_electrodes;

  tick sttc_window = 50 * millisecond;
  std::optional<std::uint64_t> sttc_shifts;
  double sttc_alpha = 0.05;
  bool all_pairs = false;

  tick order_min_sd = 2500 * microsecond;

  std::optional<link_rule> link_method;
};

/// What else could explain a finding. Only `link_rule::model` raises doubts.
enum class doubt_reason { none, unseen_neuron, one_axon, rhythm, stimulus, burst_order, brief };

struct significant_sequence {
  episode pattern;
  /// The mean delay at each gap.
  std::vector<double> delays_ms;
  /// Occurrences of which no two overlap, as `count` gives them.
  std::uint64_t count = 0;
  /// Observed over expected coincidences, at the weakest gap.
  double effect = 0;
  /// At the weakest gap, before the correction for the number of possible sequences.
  double log10_p = 0;
  doubt_reason doubt = doubt_reason::none;
};

enum class link_kind { excitatory, inhibitory };

/// After `source` fires, `target` fires more, or less, in `window` than just before and after it.
struct functional_link {
  channel_id source = 0;
  channel_id target = 0;
  link_kind kind = link_kind::excitatory;
  gap_window window;
  double delay_ms = 0;
  /// Pairs of spikes with a delay in the window.
  std::uint64_t observed = 0;
  double expected = 0;
  /// Observed over expected; below 1 for inhibition.
  double effect = 0;
  /// Before the correction for the number of possible links.
  double log10_p = 0;
  /// The chance, under the model, that there is a link of this kind.
  std::optional<double> posterior;
  /// The spikes that the target gains for each one of the source, and its 95% interval; below 0 for inhibition.
  double strength = 0;
  double strength_low = 0;
  double strength_high = 0;
  doubt_reason doubt = doubt_reason::none;
};

enum class artefact_kind { duplicate, crosstalk };

/// Two channels that fire within a millisecond far too often. No finding holds both.
struct suspected_artefact {
  channel_id first = 0;
  channel_id second = 0;
  /// A duplicate shares at least half the spikes of the channel that has fewer.
  artefact_kind kind = artefact_kind::crosstalk;
  std::uint64_t coincidences = 0;
  /// Of the spikes of the channel that has fewer.
  double share = 0;
};

/// How much one repeat with shifted channels found without a doubt.
struct control_yield {
  std::size_t sequences = 0;
  std::size_t links = 0;
};

struct well_findings {
  /// Empty when the recording is one culture.
  std::string well;
  /// The distinct spikes that were analysed, and the channels that they are on.
  std::uint64_t spikes = 0;
  std::uint64_t active_channels = 0;
  /// The width of a bin of delays: 1 ms, unless the times lie on a grid that it would cut.
  tick bin_width = 0;
  /// Maximal ones only. These three lists have the strongest first.
  std::vector<significant_sequence> sequences;
  std::vector<functional_link> links;
  std::vector<suspected_artefact> artefacts;
  std::vector<control_yield> controls;
  /// By their names in measures.csv.
  std::map<std::string, table::cell> measures;
  /// The spikes as the steps saw them, their bursts and order, and their modes. The types are private: use `table_of`.
  std::shared_ptr<const analysis::well> input;
  std::shared_ptr<const analysis::well_activity> activity;
  std::shared_ptr<const analysis::well_wiring> wiring;
};

struct analysis_result {
  /// What was analysed: the recording's channels, and the distinct spikes left after exclusion and thinning.
  recording spikes;
  /// From the recording's first spike to its last, less the excluded times. A well of a plate may lose more to noise.
  tick duration = 0;
  /// Silent ones too; a single one when the recording is one culture.
  std::vector<well_findings> wells;
  /// Each also went to `execution::on_warning`.
  std::vector<std::string> warnings;
  run_report run;
  analysis_options options;
};

/// The tables of the steps that ran, each named as its file is; docs/analyze-reference.md lists them.
std::vector<table> tables_of(const analysis_result& result);

/// One of them, such as "links". Throws `input_error` if it is not among them.
table table_of(const analysis_result& result, std::string_view name);

}  // namespace spikemine
