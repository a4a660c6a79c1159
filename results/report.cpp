#include "results/report.hpp"

#include <algorithm>

#include <spikemine/error.hpp>
#include <spikemine/version.hpp>

#include "analysis/bursts/electrode_bursts.hpp"
#include "analysis/options.hpp"
#include "analysis/step.hpp"
#include "analysis/tables.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "results/excerpt.hpp"
#include "results/packed_numbers.hpp"
#include "results/page.hpp"
#include "results/report_well.hpp"

namespace spikemine {
namespace results {
namespace {

/// As text, since a number of JavaScript cannot hold every seed.
void write_options(json_writer& json, const analysis_result& result) {
  analysis_options options = result.options;
  if (analysis::burst_rule_in(options) == burst_rule::max_interval && !options.max_interval)
    options.max_interval.emplace();
  json.begin_object();
  for (const analysis::analysis_option& each : analysis::declared_options())
    json.member(each.keyword(), each.text(options));
  json.member("excluded_intervals", result.options.exclude_times.size());
  json.member("invalid_intervals", result.spikes.notes().invalid_times.size());
  json.member("triggers", result.spikes.triggers().size()).end();
}

void write_raster(json_writer& json, const analysis_result& result, const excerpt& part) {
  json.begin_object().member("from_s", in_seconds(part.from)).member("to_s", in_seconds(part.to));
  json.member("step_s", in_seconds(packed_times::step)).member("last_spike_s", in_seconds(result.spikes.extent().to));
  json.member("excluded", packed_exclusions(*result.wells[0].input->observed, false, part)).end();
}

bool has_noise(const well_findings& found) {
  const auto& exclusions = found.input->observed->exclusions;
  return std::ranges::count(exclusions, analysis::exclusion_reason::noise, &analysis::exclusion::reason) > 0;
}

}  // namespace

std::string report_on(job& host, const analysis_result& result, const provenance& origin) {
  if (result.wells.empty() || std::ranges::count(result.wells, nullptr, &well_findings::input) > 0)
    throw input_error("a report needs a result that analyze made");
  host.progress("drawing up the report");
  const excerpt part = excerpt_of(result);
  const std::string name = origin.input == "-"    ? "standard input"
                           : origin.input.empty() ? "Recording"
                                                  : full_path(origin.input).filename().string();
  const std::string data = json_text([&](json_writer& json) {
    json.begin_object().member("version", version()).member("name", printable(name));
    json.member("command", origin.command).member("duration_s", in_seconds(result.duration));
    json.member("has_noise", std::ranges::any_of(result.wells, has_noise));
    json.key("steps").begin_list();
    for (const analysis::step& each : analysis::steps_for(result.options)) json.value(each.name);
    json.end().key("columns").begin_object();
    for (const analysis::declared_table& each : analysis::declared_tables()) {
      if (each.is_made(result.options)) write_columns(json.key(each.name), each.columns);
    }
    json.end();
    write_options(json.key("options"), result);
    write_texts(json.key("warnings"), result.warnings);
    write_raster(json.key("raster"), result, part);
    json.key("wells").begin_list();
    for (std::size_t number = 0; number < result.wells.size(); ++number) write_well(json, result, number, part, host);
    json.end().end();
  });
  return assemble_page("report.html", data);
}

}  // namespace results

std::string report_html(const analysis_result& result, const provenance& origin, const execution& settings) {
  job host(settings);
  return results::report_on(host, result, origin);
}

}  // namespace spikemine
