#include "analysis/step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/measures/measure.hpp"

namespace spikemine::analysis {
namespace {

double correlogram_seconds(const well& culture, const analysis_options& options) {
  // For each pair of spikes within reach of one another, over all the passes of a search.
  constexpr double seconds_per_pair = 8e-9;
  const event_stream& stream = culture.spikes->stream();
  if (stream.size() == 0) return 0;
  const gap_window reach = bins_for(options, culture.grid).reach();
  const double pairs = stream.size() * stream.mean_window_spikes(std::array{gap_window{0, reach.high - reach.low}});
  return pairs * seconds_per_pair * (1.0 + options.controls);
}

void run_links(step_context& context, well_findings& found) {
  const correlograms* lags = context.lags();
  if (lags == nullptr) return;
  found.links = find_links(*lags);
  found.artefacts = lags->artefacts();
}

void run_sequences(step_context& context, well_findings& found) {
  const correlograms* lags = context.lags();
  if (lags == nullptr) return;
  sequence_search search = find_sequences(*lags);
  found.sequences = std::move(search.sequences);
  found.artefacts = lags->artefacts();
  if (!search.overflowed) return;
  context.warn(
      fmt::format("more sequences are significant{{}} than --beam {} can extend, so longer ones may be "
                  "missing; raise --beam or --min-effect",
                  context.options().beam));
}

constexpr std::array steps{
    step{.name = "measures", .revision = 2, .device_seconds = sttc_seconds, .run = run_measures},
    step{.name = "order", .revision = 1, .run = run_order},
    step{.name = "links", .revision = 1, .device_seconds = correlogram_seconds, .has_controls = true, .run = run_links},
    step{.name = "sequences",
         .revision = 1,
         .device_seconds = correlogram_seconds,
         .has_controls = true,
         .run = run_sequences},
};

}  // namespace

const correlograms* step_context::lags() {
  if (lags_) return &*lags_;
  const spike_trains& spikes = *culture_.spikes;
  const lag_bins bins = bins_for(options_, culture_.grid);
  if (spikes.trains().size() < 2 || bins.searched() == 0) return nullptr;
  return &lags_.emplace(spikes, bins, options_, device_.finder_for(spikes.stream()), host_);
}

const std::shared_ptr<well_activity>& step_context::activity() {
  if (!activity_) activity_ = std::make_shared<well_activity>(culture_, options_, host_);
  return activity_;
}

std::span<const step> all_steps() { return steps; }

std::vector<step> steps_for(const analysis_options& options) {
  std::vector<step> chosen;
  for (const step& each : steps) {
    if (runs(options, each.name)) chosen.push_back(each);
  }
  return chosen;
}

bool runs(const analysis_options& options, std::string_view step_name) {
  return options.only.empty() || std::ranges::count(options.only, step_name) > 0;
}

}  // namespace spikemine::analysis
