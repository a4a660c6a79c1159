#include "api/analyze.hpp"

#include "analysis/analyze.hpp"
#include "analysis/options.hpp"
#include "analysis/tables.hpp"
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

std::vector<std::string> table_names(const analysis_options& options) {
  std::vector<std::string> names;
  for (const analysis::declared_table& each : analysis::declared_tables()) {
    if (each.is_made(options)) names.push_back(each.name);
  }
  return names;
}

}  // namespace spikemine
