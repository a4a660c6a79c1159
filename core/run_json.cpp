#include "core/run_json.hpp"

#include <fmt/core.h>

#include <spikemine/version.hpp>

#include "core/json_writer.hpp"

namespace spikemine {

std::string run_json(const run_report& run, const run_details& details) {
  return json_text([&](json_writer& json) {
    // With a decimal point, so that readers take even 0 for a real number.
    const auto seconds = [&](const char* phase, std::optional<double> value) {
      if (value) json.key(phase).raw(fmt::format("{:.9f}", *value));
    };
    json.begin_object().member("version", version());
    if (details.command) json.member("command", *details.command);
    if (details.operands) json.member("operands", *details.operands);
    if (details.options_json) json.key("options").raw(*details.options_json);
    json.member("engine", run.engine.empty() ? std::nullopt : std::optional(run.engine));
    json.member("device", run.device);
    if (run.threads > 0) json.member("device_name", run.device_name).member("threads", run.threads);
    if (run.device == "both") json.member("cpu_share", run.cpu_share);
    json.key("seconds").begin_object();
    seconds("read", details.read_seconds);
    seconds("device_start", run.device_start_seconds);
    seconds("compute", run.compute_seconds);
    seconds("write", details.write_seconds);
    json.end().end();
  });
}

}  // namespace spikemine
