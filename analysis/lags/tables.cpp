// The columns of what the correlograms show. Released ones keep their places.

#include <fmt/core.h>

#include "analysis/declare_table.hpp"
#include "analysis/lags/strength.hpp"
#include "analysis/wiring.hpp"

namespace spikemine::analysis {
namespace {

template <class Finding>
field<row_of<Finding>> log10_p_field(const char* meaning) {
  return {.name = "log10_p", .title = "log₁₀ p", .meaning = meaning, .value = [](const row_of<Finding>& row) {
            return rounded(row->log10_p, 2);
          }};
}

template <class Finding>
field<row_of<Finding>> doubt_field() {
  return {.name = "doubt",
          .title = "Doubt",
          .meaning =
              "Empty, or what else could explain it: unseen_neuron, one_axon, rhythm, stimulus, burst_order (see "
              "orders.csv) or brief.",
          .value = [](const row_of<Finding>& row) { return name_of(row->doubt); }};
}

field<row_of<functional_link>> strength_field(const char* name, const char* title, const char* meaning,
                                              double functional_link::* member) {
  return {.name = name, .title = title, .meaning = meaning, .value = [=](const row_of<functional_link>& row) {
            return rounded(row.item.*member, 4);
          }};
}

/// `get(part)` if the well has that part of its wiring.
auto in_wiring(auto part, auto get) {
  return [=](const row_of<well_findings>& row) {
    using value = decltype(std::optional(get(*(*row->wiring.*part))));
    return row->wiring && *row->wiring.*part ? value(get(*(*row->wiring.*part))) : value();
  };
}

std::string with_spaces(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) text += fmt::format("{}{}", text.empty() ? "" : " ", number);
  return text;
}

}  // namespace

declared_table sequences_table() {
  using row = const row_of<significant_sequence>&;
  return with_fields<significant_sequence>(
      {.name = "sequences",
       .subject = "significant sequence, the strongest first",
       .steps = {"sequences"},
       .strength = [](const well_findings& found, std::size_t i) { return found.sequences[i].effect; }},
      &well_findings::sequences,
      {{.name = "episode",
        .title = "Sequence",
        .meaning = "The channels, with the window of delays between each two.",
        .value = [](row each) { return to_string(each->pattern, each.result.spikes); }},
       {.name = "size",
        .title = "Size",
        .meaning = "The number of channels.",
        .value = [](row each) { return each->pattern.channels.size(); }},
       {.name = "count",
        .title = "Occurrences",
        .meaning = "Occurrences of which no two overlap, as the command count gives them.",
        .value = [](row each) { return each->count; }},
       {.name = "effect",
        .title = "Effect",
        .meaning = "Observed over expected coincidences, at the weakest gap.",
        .value = [](row each) { return rounded(each->effect, 3); }},
       log10_p_field<significant_sequence>("At the weakest gap, before the correction for the number of tests."),
       {.name = "delays_ms",
        .title = "Mean delays",
        .unit = "ms",
        .meaning = "The mean delay at each gap, with spaces between them.",
        .value = [](row each) { return with_spaces(each->delays_ms); }},
       doubt_field<significant_sequence>()});
}

declared_table links_table() {
  using row = const row_of<functional_link>&;
  return with_fields<functional_link>(
      {.name = "links",
       .subject = "functional link, the strongest first",
       .steps = {"links"},
       .strength = [](const well_findings& found, std::size_t i) { return rank_of(found.links[i]); }},
      &well_findings::links,
      {{.name = "source",
        .title = "Source",
        .meaning = "The channel that fires first.",
        .value = [](row each) { return each.label(each->source); }},
       {.name = "target",
        .title = "Target",
        .meaning = "The channel that then fires more, or less.",
        .value = [](row each) { return each.label(each->target); }},
       {.name = "kind",
        .title = "Kind",
        .meaning = "excitatory or inhibitory.",
        .value = [](row each) { return name_of(each->kind); }},
       {.name = "delay_ms",
        .title = "Delay",
        .unit = "ms",
        .meaning = "The mean delay of the spikes that the target gains or loses.",
        .value = [](row each) { return each->delay_ms; }},
       {.name = "effect",
        .title = "Effect",
        .meaning = "Observed over expected, so below 1 for inhibition.",
        .value = [](row each) { return rounded(each->effect, 3); }},
       log10_p_field<functional_link>("Before any correction for the number of tests. The model's is that of its best "
                                      "kernel, and only the posterior decides."),
       {.name = "observed",
        .title = "Observed",
        .meaning = "Pairs of spikes with a delay in the link's window.",
        .value = [](row each) { return each->observed; }},
       {.name = "expected",
        .title = "Expected",
        .meaning = "What there would be without the link: the model's background, or the level on either side.",
        .value = [](row each) { return rounded(each->expected, 2); }},
       {.name = "posterior",
        .title = "Posterior",
        .meaning = "The chance, under the model, that there is a link of this kind. The window test gives none.",
        .value = [](row each) { return rounded(each->posterior.value_or(undefined), 4); }},
       strength_field("strength", "Strength",
                      "The spikes that the target gains for each one of the source, so below 0 for inhibition.",
                      &functional_link::strength),
       strength_field("strength_low", "Strength from",
                      "The low end of its 95% interval, which pools bursts and quiet times.",
                      &functional_link::strength_low),
       strength_field("strength_high", "Strength to", "The high end.", &functional_link::strength_high),
       doubt_field<functional_link>()});
}

declared_table artefacts_table() {
  using row = const row_of<suspected_artefact>&;
  return with_fields<suspected_artefact>(
      {.name = "artefacts",
       .subject = "pair of channels that fire at the same instant far too often, the strongest first",
       .steps = {"links", "sequences"},
       .strength = [](const well_findings& found, std::size_t i) { return found.artefacts[i].share; }},
      &well_findings::artefacts,
      {{.name = "first",
        .title = "Channel",
        .meaning = "One of the two.",
        .value = [](row each) { return each.label(each->first); }},
       {.name = "second",
        .title = "Other channel",
        .meaning = "The other.",
        .value = [](row each) { return each.label(each->second); }},
       {.name = "kind",
        .title = "Looks like",
        .meaning = "duplicate if the share is at least a half, and otherwise crosstalk.",
        .value = [](row each) { return each->kind == artefact_kind::duplicate ? "duplicate" : "crosstalk"; }},
       {.name = "coincidences",
        .title = "Coincidences",
        .meaning = "Pairs of spikes within a millisecond.",
        .value = [](row each) { return each->coincidences; }},
       {.name = "share",
        .title = "Share of the quieter one’s spikes",
        .meaning = "The coincidences over the spikes of the channel that has fewer.",
        .value = [](row each) { return rounded(each->share, 4); }}});
}

declared_table controls_table() {
  using row = const row_of<control_yield>&;
  const auto count_if_run = [](std::string_view step, std::size_t control_yield::* count) {
    return [=](row each) { return if_run(each.result, step, each.item.*count); };
  };
  return with_fields<control_yield>(
      {.name = "controls", .subject = "repeat with shifted channels", .steps = {"links", "sequences"}},
      &well_findings::controls,
      {{.name = "control",
        .title = "Control",
        .meaning = "Its number, from 1.",
        .value = [](row each) { return static_cast<std::size_t>(&each.item - each.well.controls.data()) + 1; }},
       {.name = "sequences",
        .title = "Sequences",
        .meaning = "How many it gave without a doubt.",
        .value = count_if_run("sequences", &control_yield::sequences)},
       {.name = "links",
        .title = "Links",
        .meaning = "How many it gave without a doubt.",
        .value = count_if_run("links", &control_yield::links)}});
}

declared_table wiring_table() {
  using modes = const model::mode_traits&;
  using halves = const half_yields&;
  return with_fields<well_findings>(
      {.name = "wiring", .subject = "well, silent ones too", .steps = {"links", "sequences"}, .is_per_well = true},
      [](const well_findings& found) { return std::span(&found, 1); },
      {{.name = "link_method",
        .title = "Link method",
        .meaning = "model or window. The window test leaves the other columns empty.",
        .value =
            [](const row_of<well_findings>& row) {
              return row->wiring ? link_rule_names.at(static_cast<std::size_t>(row->wiring->method)) : "";
            }},
       {.name = "shared_modes",
        .title = "Shared modes",
        .meaning = "How many patterns of timing many channels share, at the frequency that has most.",
        .value = in_wiring(&well_wiring::modes, [](modes each) { return each.count; })},
       {.name = "rhythm_hz",
        .title = "Shared rhythm",
        .unit = "Hz",
        .meaning = "Its frequency, to 4 Hz, if one stands out between 23 and 200 Hz.",
        .value =
            in_wiring(&well_wiring::modes, [](modes each) { return rounded(each.rhythm_hz.value_or(undefined), 0); })},
       {.name = "unequal_latencies",
        .title = "Unequal latencies",
        .meaning = "Whether channels follow shared events at delays of their own.",
        .value = in_wiring(&well_wiring::modes, [](modes each) { return each.is_staggered; })},
       {.name = "locked_responses",
        .title = "Locked responses",
        .meaning = "Whether they keep those delays to a few milliseconds, as after a stimulus or a sharp onset.",
        .value = in_wiring(&well_wiring::modes, [](modes each) { return each.is_locked; })},
       {.name = "links_first_half",
        .title = "Links in the first half",
        .meaning =
            "Those without a doubt when it is analysed alone. Empty for a well with no link, or over 256 channels.",
        .value = in_wiring(&well_wiring::halves, [](halves each) { return each.first; })},
       {.name = "links_second_half",
        .title = "Links in the second half",
        .meaning = "The same for the second half.",
        .value = in_wiring(&well_wiring::halves, [](halves each) { return each.second; })},
       {.name = "links_both_halves",
        .title = "Links in both halves",
        .meaning = "Those that both halves give, with the same source, target and kind.",
        .value = in_wiring(&well_wiring::halves, [](halves each) { return each.both; })}});
}

}  // namespace spikemine::analysis
