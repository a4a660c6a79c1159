#include "analysis/analyze.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/input_warnings.hpp"
#include "analysis/options.hpp"
#include "analysis/prepare.hpp"
#include "analysis/tables.hpp"
#include "analysis/wiring.hpp"
#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace spikemine::analysis {
namespace {

/// Raise it with any change to what the readers or `prepare` hand to the steps.
constexpr int input_revision = 2;

/// Gathers the warnings of wells, so that each is given once.
class well_warnings {
 public:
  void add(const std::string& well_name, const std::string& message) {
    auto found = std::ranges::find(all_, message, &warning::message);
    if (found == all_.end()) found = all_.insert(found, {message});
    found->wells.push_back(well_name);
  }

  std::vector<std::string> messages() const {
    std::vector<std::string> filled;
    for (const auto& [message, wells] : all_) {
      const std::string place = wells[0].empty() ? "" : " in " + some_of(wells);
      filled.push_back(std::string(message).replace(message.find("{}"), 2, place));
    }
    return filled;
  }

 private:
  struct warning {
    std::string message;
    std::vector<std::string> wells;
  };
  std::vector<warning> all_;
};

class recording_analysis {
 public:
  recording_analysis(const analysis_options& options, const counting_device& device, job& host)
      : options_(options), device_(device), host_(host), steps_(steps_for(options)) {}

  analysis_result run(const recording& spikes) {
    prepared_recording prepared = prepare(spikes, options_, host_);
    analysis_result result{
        .spikes = std::move(prepared.spikes), .duration = prepared.observed->duration, .options = options_};
    const auto warn = [&](const std::vector<std::string>& messages) {
      for (const std::string& each : messages) host_.warn(result.warnings.emplace_back(each));
    };
    warn(warnings_about(spikes, *prepared.observed, options_));
    warn(warnings_of_noise(prepared.wells));
    warn(warnings_of_method(prepared.wells, options_));
    const double seconds = device_seconds(prepared.wells);
    if (device_.expect(seconds) && seconds > 60) warn_of_time(seconds, prepared.wells);
    for (well& culture : prepared.wells) result.wells.push_back(analyze_well(std::move(culture)));
    warn(warnings_.messages());
    return result;
  }

 private:
  double device_seconds(std::span<const well> wells) const {
    std::set<decltype(step::device_seconds)> estimates;
    double seconds = 0;
    for (const step& each : steps_) {
      if (each.device_seconds == nullptr || !estimates.insert(each.device_seconds).second) continue;
      for (const well& culture : wells) seconds += each.device_seconds(culture, options_);
    }
    return seconds / host_.threads().size();
  }

  /// It is not kept with the results, which are the same on every machine.
  void warn_of_time(double seconds, std::span<const well> wells) const {
    const auto is_modelled = [&](const well& culture) { return link_rule_for(culture, options_) == link_rule::model; };
    const char* quicker = !searches_delays(options_)                ? "fewer --sttc-shifts are"
                          : std::ranges::any_of(wells, is_modelled) ? "--link-method window is"
                                                                    : "--only measures,order is";
    host_.warn(fmt::format("this will take about {} on {}; {} quicker, and so is a GPU",
                           counted(std::lround(seconds / 60), "minute"), counted(host_.threads().size(), "thread"),
                           quicker));
  }

  void progress(const well& culture, std::string_view doing) const {
    host_.progress(culture.name.empty() ? doing : fmt::format("well {}: {}", printable(culture.name), doing));
  }

  well_findings analyze_well(well culture) {
    well_findings found{.well = culture.name,
                        .spikes = static_cast<std::uint64_t>(culture.spikes->stream().size()),
                        .active_channels = culture.spikes->trains().size(),
                        .bin_width = bins_for(options_, culture.grid).width()};
    for (const std::string& message : warnings_about(culture, options_)) warnings_.add(culture.name, message);
    run_steps(culture, found);
    for (std::size_t control = 0; control < options_.controls; ++control) {
      progress(culture, fmt::format("control {} of {}", control + 1, options_.controls));
      found.controls.push_back(run_control(shifted(culture, found.bin_width, mix(options_.seed) + control, host_)));
    }
    found.input = std::make_shared<const well>(std::move(culture));
    return found;
  }

  void run_steps(const well& culture, well_findings& found) {
    step_context context(culture, options_, device_, host_);
    for (const step& each : steps_) {
      progress(culture, fmt::format("finding the {}", each.name));
      each.run(context, found);
    }
    for (const std::string& message : context.warnings()) warnings_.add(culture.name, message);
  }

  control_yield run_control(const well& control) const {
    step_context context(control, options_, device_, host_, true);
    well_findings found;
    for (const step& each : steps_) {
      if (each.has_controls) each.run(context, found);
    }
    return {count_trusted(found.sequences), count_trusted(found.links)};
  }

  const analysis_options& options_;
  const counting_device& device_;
  job& host_;
  std::vector<step> steps_;
  well_warnings warnings_;
};

}  // namespace

analysis_result analyze_recording(const recording& spikes, const analysis_options& options,
                                  const counting_device& device, job& host) {
  check_options(options);
  return recording_analysis(options, device, host).run(spikes);
}

std::string fingerprint(const analysis_options& options) {
  std::string text = fmt::format("input {}\n", input_revision);
  for (const step& each : steps_for(options)) text += fmt::format("{} {}\n", each.name, each.revision);
  for (const declared_table& each : declared_tables()) {
    if (!each.is_made(options)) continue;
    for (const column& field : each.columns) text += fmt::format("{}.{}\n", each.name, field.name);
  }
  for (const analysis_option& each : declared_options()) {
    if (each.name != "only") text += fmt::format("{} {}\n", each.name, each.text(options));
  }
  for (const auto [from, to] : options.exclude_times) text += fmt::format("{} {}\n", from, to);
  return text;
}

}  // namespace spikemine::analysis
