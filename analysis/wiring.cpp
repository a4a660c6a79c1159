#include "analysis/wiring.hpp"

#include <fmt/core.h>

#include <set>
#include <tuple>

#include "analysis/model/links.hpp"
#include "analysis/step.hpp"

namespace spikemine::analysis {
namespace {

/// Up to this many channels, the model is the default. Above, it takes minutes on a few cores.
constexpr std::size_t most_modelled_channels = 1024;

/// Whether the links are sought again in each half. That takes twice as long as the links themselves.
bool has_halves(const well& culture) { return !culture.is_large(); }

/// Thinning takes the spikes that a link adds to its target along with the others.
void undo_thinning(std::span<functional_link> links, const well& culture) {
  const double thinned_by = static_cast<double>(culture.all_spikes->stream().size()) / culture.spikes->stream().size();
  for (functional_link& link : links) {
    for (double* strength : {&link.strength, &link.strength_low, &link.strength_high}) *strength *= thinned_by;
  }
}

well_wiring wiring_of(step_context& context) {
  const model::modelled_well* fitted = context.modelled();
  return {.method = link_rule_for(context.culture(), context.options()),
          .modes = fitted != nullptr ? std::optional(fitted->modes) : std::nullopt};
}

}  // namespace

bool searches_delays(const analysis_options& options) { return runs(options, "links") || runs(options, "sequences"); }

bool suits_model(const analysis_options& options) {
  return options.min_delay >= millisecond && options.max_delay <= 2 * model::delay_count * millisecond;
}

link_rule link_rule_for(const well& culture, const analysis_options& options) {
  const bool is_modelled = suits_model(options) && culture.all_spikes->trains().size() <= most_modelled_channels;
  return options.link_method.value_or(is_modelled ? link_rule::model : link_rule::window);
}

std::vector<std::string> warnings_of_method(std::span<const well> wells, const analysis_options& options) {
  const auto is_tested = [&](const well& culture) { return link_rule_for(culture, options) == link_rule::window; };
  if (!searches_delays(options)) return {};
  if (options.max_delay > (2 * model::delay_count + 1) * millisecond / 2 && 2 * options.min_delay < 3 * millisecond &&
      !std::ranges::all_of(wells, is_tested)) {
    return {"with a --max-delay over 25 ms the model has bins of 2 ms, and misses links of under 1.5 ms"};
  }
  if (options.link_method || std::ranges::none_of(wells, is_tested)) return {};
  return {
      fmt::format("{}, so the window test is used, which a rhythm, a stimulus or the burst order can fool; {}",
                  suits_model(options) ? "more than 1,024 channels fired" : "the model has only delays from 1 to 50 ms",
                  suits_model(options) ? "--link-method model allows for them, and takes longer"
                                       : "--link-method window says that you mean it")};
}

std::array<time_interval, 2> halves_of(const observed_time& observed) {
  tick middle = observed.extent.from;
  for (tick left = observed.duration / 2; const auto [from, to] : observed.parts) {
    if (left > 0) middle = std::min(from + left, to);
    left -= to - from;
  }
  return {{{observed.extent.from, middle}, {middle, observed.extent.to + 1}}};
}

half_yields compare_halves(std::span<const functional_link> first, std::span<const functional_link> second) {
  const auto trusted = [](std::span<const functional_link> links) {
    std::set<std::tuple<channel_id, channel_id, link_kind>> keys;
    for (const functional_link& link : links) {
      if (link.doubt == doubt_reason::none) keys.emplace(link.source, link.target, link.kind);
    }
    return keys;
  };
  const auto early = trusted(first);
  const auto late = trusted(second);
  return {early.size(), late.size(),
          static_cast<std::size_t>(std::ranges::count_if(early, [&](const auto& key) { return late.contains(key); }))};
}

double wiring_seconds(const well& culture, const analysis_options& options) {
  // For each pair of spikes within reach of one another, over all the passes of a search.
  constexpr double seconds_per_pair = 8e-9;
  // For the model: to fit a pair of channels, and to pass one spike while a pair is screened.
  constexpr double seconds_per_fit = 6e-4;
  constexpr double seconds_per_spike = 5e-9;
  const event_stream& stream = culture.spikes->stream();
  if (stream.size() == 0) return 0;
  const gap_window reach = bins_for(options, culture.grid).reach();
  double seconds =
      seconds_per_pair * stream.size() * stream.mean_window_spikes(std::array{gap_window{0, reach.high - reach.low}});
  if (link_rule_for(culture, options) == link_rule::model) {
    const double channels = stream.channel_count();
    const double fits = channels * std::min<double>(channels, model::most_references) / 2;
    seconds += seconds_per_fit * fits * (has_halves(culture) ? 3 : 0.2) + seconds_per_spike * stream.size() * channels;
  }
  return seconds * (1.0 + options.controls);
}

void run_links(step_context& context, well_findings& found) {
  well_wiring wiring = wiring_of(context);
  if (const correlograms* lags = context.lags()) {
    const model::modelled_well* fitted = context.modelled();
    found.links = fitted != nullptr ? fitted->links : find_links(*lags);
    found.artefacts = lags->artefacts();
    const well& culture = context.culture();
    undo_thinning(found.links, culture);
    if (fitted != nullptr && has_halves(culture) && !context.is_control() && !found.links.empty()) {
      const auto links_in = [&](time_interval half) {
        return model::model_links(culture, half, *lags, context.sequences().sequences, *context.device().tasks).links;
      };
      const auto [first, second] = halves_of(*culture.observed);
      wiring.halves = compare_halves(links_in(first), links_in(second));
    }
  }
  found.wiring = std::make_shared<const well_wiring>(wiring);
}

void run_sequences(step_context& context, well_findings& found) {
  if (!found.wiring) found.wiring = std::make_shared<const well_wiring>(wiring_of(context));
  const correlograms* lags = context.lags();
  if (lags == nullptr) return;
  const sequence_search& search = context.sequences();
  found.sequences = search.sequences;
  found.artefacts = lags->artefacts();
  if (const model::modelled_well* fitted = context.modelled()) {
    context.host().threads().for_each(found.sequences.size(), [&](std::size_t i, unsigned) {
      found.sequences[i].doubt =
          model::doubt_about(found.sequences[i], fitted->peaks, fitted->modes, context.culture());
    });
  }
  if (!search.overflowed) return;
  context.warn(
      fmt::format("more sequences are significant{{}} than --beam {} can extend, so longer ones may be "
                  "missing; raise --beam or --min-effect",
                  context.options().beam));
}

}  // namespace spikemine::analysis
