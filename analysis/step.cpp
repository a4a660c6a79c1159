#include "analysis/step.hpp"

#include <algorithm>
#include <array>

#include "analysis/measures/measure.hpp"
#include "analysis/model/links.hpp"
#include "analysis/wiring.hpp"

namespace spikemine::analysis {
namespace {

constexpr std::array steps{
    step{.name = "measures", .revision = 2, .device_seconds = sttc_seconds, .run = run_measures},
    step{.name = "order", .revision = 2, .run = run_order},
    step{.name = "links", .revision = 2, .device_seconds = wiring_seconds, .has_controls = true, .run = run_links},
    step{.name = "sequences",
         .revision = 2,
         .device_seconds = wiring_seconds,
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

const sequence_search& step_context::sequences() {
  if (!sequences_) sequences_ = lags() != nullptr ? find_sequences(*lags_) : sequence_search();
  return *sequences_;
}

const model::modelled_well* step_context::modelled() {
  if (!modelled_ && link_rule_for(culture_, options_) == link_rule::model && lags() != nullptr) {
    modelled_ = std::make_shared<model::modelled_well>(
        model::model_links(culture_, {-max_time, max_time + 1}, *lags_, sequences().sequences, *device_.tasks));
  }
  return modelled_.get();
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
