#include "analysis/measures/measure.hpp"

namespace spikemine::analysis {
namespace {

std::string leaders_of(const well_activity& activity) {
  std::string labels;
  for (const channel_id id : activity.order.leaders)
    labels += (labels.empty() ? "" : ", ") + activity.culture.channels.at(id).label;
  return labels;
}

}  // namespace

std::vector<measure> order_measures() {
  return {{.name = "has_order",
           .title = "Has an order",
           .meaning = "Whether electrodes join network bursts in an order. It takes 10 bursts to tell.",
           .value = [](const well_activity& each) { return each.order.orders > 0; }},
          {.name = "orders",
           .title = "Distinct orders",
           .meaning = "From 0 to 4. With several, the measures that follow are of the commonest.",
           .value = [](const well_activity& each) { return each.order.orders; }},
          {.name = "order_spread",
           .title = "Spread of the order",
           .meaning = "The SD of the electrodes' lags.",
           .value = [](const well_activity& each) { return each.order.spread; }},
          {.name = "order_reliability",
           .title = "Reliability of the order",
           .meaning = "Spearman's correlation of the lags between the earlier and the later half of the bursts.",
           .value = [](const well_activity& each) { return each.order.reliability; }},
          {.name = "latency_sd_ms",
           .title = "Spread of latencies",
           .unit = "ms",
           .meaning = "The SD of the electrodes' latencies, less what their errors add.",
           .value = [](const well_activity& each) { return each.order.latency_sd_ms; }},
          {.name = "leaders",
           .title = "Leaders",
           .meaning = "Up to three electrodes that surely come early, the first first, with commas between.",
           .value = leaders_of}};
}

}  // namespace spikemine::analysis
