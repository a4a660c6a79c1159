#include <spikemine/results.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include <spikemine/error.hpp>

#include "analysis/step.hpp"
#include "analysis/tables.hpp"
#include "core/text.hpp"

namespace spikemine {
namespace {

std::string data(std::string_view key, const auto& value) {
  return fmt::format(R"(<data key="{}">{}</data>)", key, value);
}

}  // namespace

std::string to_graphml(const analysis_result& result) {
  if (!analysis::runs(result.options, "links"))
    throw input_error("the network needs the step links, which did not run");
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
)";
  const auto declare = [&](const char* name, const char* owner, const char* type) {
    text += fmt::format("<key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", name, owner, type);
  };
  for (const auto& [name, owner, type] : {std::tuple("label", "node", "string"),
                                          {"well", "node", "string"},
                                          {"spikes", "node", "long"},
                                          {"x", "node", "double"},
                                          {"y", "node", "double"},
                                          {"kind", "edge", "string"},
                                          {"delay_ms", "edge", "double"},
                                          {"effect", "edge", "double"},
                                          {"log10_p", "edge", "double"}}) {
    declare(name, owner, type);
  }
  const auto is_modelled = [](const well_findings& each) { return !each.links.empty() && each.links[0].posterior; };
  if (std::ranges::any_of(result.wells, is_modelled)) {
    declare("posterior", "edge", "double");
    declare("strength", "edge", "double");
    declare("doubt", "edge", "string");
  }
  text += "<graph edgedefault=\"directed\">\n";

  // A node's id is its label, unless two wells share one.
  const auto channels = result.spikes.channels();
  const bool labels_repeat = std::ranges::adjacent_find(channels, {}, &channel::label) != channels.end();
  const auto id_of = [&](channel_id id) {
    return xml_text(labels_repeat ? channels[id].well + '/' + channels[id].label : channels[id].label);
  };
  const std::vector<std::size_t> counts = result.spikes.spike_counts();
  for (channel_id id = 0; id < channels.size(); ++id) {
    const channel& each = channels[id];
    text +=
        fmt::format("<node id=\"{}\">", id_of(id)) + data("label", xml_text(each.label)) + data("spikes", counts[id]);
    if (!each.well.empty()) text += data("well", xml_text(each.well));
    if (each.position) text += data("x", each.position->x_um) + data("y", each.position->y_um);
    text += "</node>\n";
  }
  for (const well_findings& each : result.wells) {
    for (const functional_link& link : each.links) {
      text += fmt::format(R"(<edge source="{}" target="{}">)", id_of(link.source), id_of(link.target)) +
              data("kind", analysis::name_of(link.kind)) + data("delay_ms", link.delay_ms) +
              data("effect", fmt::format("{:.3f}", link.effect)) + data("log10_p", fmt::format("{:.2f}", link.log10_p));
      if (link.posterior) {
        text += data("posterior", fmt::format("{:.4f}", *link.posterior)) +
                data("strength", fmt::format("{:.4f}", link.strength));
      }
      if (link.doubt != doubt_reason::none) text += data("doubt", analysis::name_of(link.doubt));
      text += "</edge>\n";
    }
  }
  return text + "</graph>\n</graphml>\n";
}

}  // namespace spikemine
