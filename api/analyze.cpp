#include "api/analyze.hpp"

#include "analysis/analyze.hpp"
#include "analysis/options.hpp"
#include "api/well_counters.hpp"

namespace spikemine {

analysis_result analyze_on(backend& device, const recording& spikes, const analysis_options& options) {
  analysis_result result;
  run_report run = device.run("correlograms", [&] {
    result = analysis::analyze_recording(spikes, options, counters_on(device), device.host());
  });
  result.run = std::move(run);
  return result;
}

analysis_result analyze(const recording& spikes, const analysis_options& options, const execution& where) {
  analysis::check_options(options);
  backend device(where);
  return analyze_on(device, spikes, options);
}

std::span<const option_rule<analysis_options>> analysis_option_rules() { return analysis::declared_options(); }

}  // namespace spikemine
