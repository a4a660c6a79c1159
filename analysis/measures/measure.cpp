#include "analysis/measures/measure.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/time_text.hpp"

// Adds the measures that `std::vector<measure> FUNCTION()` gives, so that a new file needs one line and no header.
#define ADD_MEASURES(STEP, FUNCTION)      \
  extern std::vector<measure> FUNCTION(); \
  for (const measure& each : FUNCTION()) measures.push_back({STEP, each})

namespace spikemine::analysis {

std::span<const measure_of_step> all_measures() {
  static const std::vector<measure_of_step> all = [] {
    std::vector<measure_of_step> measures;
    ADD_MEASURES("measures", firing_measures);
    ADD_MEASURES("measures", electrode_burst_measures);
    ADD_MEASURES("measures", network_measures);
    ADD_MEASURES("measures", synchrony_measures);
    ADD_MEASURES("order", order_measures);
    return measures;
  }();
  return all;
}

namespace {

void take_measures(std::string_view step_name, step_context& context, well_findings& found) {
  found.activity = context.activity();
  for (const auto& [step, each] : all_measures()) {
    if (step == step_name) found.measures[each.name] = each.value.of(*found.activity);
  }
}

/// The other results do not need the STTC, so a well that is too large for it still gets them.
bool can_take_sttc(step_context& context) {
  if (context.culture().all_spikes->trains().size() > most_sttc_channels) {
    context.warn(fmt::format(
        "the STTC and its graph are left out{{}}, as more than {} channels fired; choose some with --channels",
        with_commas(most_sttc_channels)));
    return false;
  }
  const std::uint64_t bytes = sttc_bytes(context.culture());
  if (!context.options().only.empty()) check_fits(bytes, "the STTC", context.host());
  if (bytes <= context.host().memory_budget()) return true;
  context.warn("the STTC and its graph are left out{}, for want of memory; raise --memory-limit");
  return false;
}

void warn_of_endless_bursts(step_context& context, const well_activity& activity) {
  tick bursting = 0;
  for (const burst& each : activity.network.bursts) bursting += each.duration();
  const tick observed = activity.culture.observed->duration;
  if (activity.network.rule == network_burst_rule::max_gap && bursting > observed - observed / 5) {
    context.warn(
        "by the rule max-gap, network bursts fill over 80% of the time{}, as the firing seldom pauses; "
        "--network-burst-method rate follows the rate instead");
  }
}

void warn_of_cut_bursts(step_context& context, const well_activity& activity) {
  const std::span<const burst> bursts = activity.network.bursts;
  std::size_t cut = 0;
  for (std::size_t i = 1; i < bursts.size(); ++i) {
    const tick end = bursts[i - 1].spikes.back();
    const tick start = bursts[i].spikes.front();
    if (start - end < context.options().network_burst_gap && end < activity.culture.observed->part_at(start).from)
      ++cut;
  }
  if (20 * cut > bursts.size()) {
    context.warn(
        "excluded times cut over 5% of the network bursts{}, and each piece counts as a burst, so bursts seem "
        "shorter and more frequent than they are");
  }
}

}  // namespace

void run_measures(step_context& context, well_findings& found) {
  well_activity& activity = *context.activity();
  warn_of_endless_bursts(context, activity);
  warn_of_cut_bursts(context, activity);
  activity.network_spikes = find_network_spikes(context.culture(), context.options());
  if (can_take_sttc(context)) {
    activity.synchrony = find_synchrony(context.culture(), activity.active, context.options(),
                                        context.device().tile_counter_for, context.host());
  }
  take_measures("measures", context, found);
}

void run_order(step_context& context, well_findings& found) {
  well_activity& activity = *context.activity();
  activity.order = find_order(activity.network, context.culture(), context.options(), context.host());
  take_measures("order", context, found);
}

}  // namespace spikemine::analysis
