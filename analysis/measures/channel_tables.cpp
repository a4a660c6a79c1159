// The tables of a well's channels and their pairs.

#include "analysis/declare_table.hpp"

namespace spikemine::analysis {
namespace {

using electrode_row = const row_of<electrode_activity>&;

auto coordinate(double electrode_position::* member) {
  return [=](electrode_row each) {
    const auto& position = each.result.spikes.channels()[each->channel].position;
    return position ? (*position).*member : undefined;
  };
}

double mean_sttc(electrode_row each) {
  const auto& all = each.well.activity->synchrony.sttc_of;
  return all.contains(each->channel) ? all.at(each->channel) : undefined;
}

auto of_node(auto value) {
  return [=](electrode_row each) {
    const auto& nodes = each.well.activity->synchrony.node_of;
    return nodes.contains(each->channel) ? std::optional(std::invoke(value, nodes.at(each->channel))) : std::nullopt;
  };
}

std::optional<bool> is_leader(electrode_row each) {
  return if_run(each.result, "order", std::ranges::count(each.well.activity->order.leaders, each->channel) > 0);
}

/// Adds the columns of the `order_place` that `place_of` gives for a row.
template <class Row>
void add_place_fields(std::vector<field<Row>>& fields, auto place_of) {
  const auto add = [&](const std::string& name, const std::string& title, const std::string& unit, const char* meaning,
                       interval_estimate order_place::* estimate) {
    const std::string ending = unit.empty() ? "" : "_" + unit;
    const auto part = [=](double interval_estimate::* member) {
      return [=](const Row& each) { return (place_of(each).*estimate).*member; };
    };
    fields.push_back({name + ending, title, unit, meaning, part(&interval_estimate::value)});
    fields.push_back({name + "_low" + ending, title + ", from", unit, "The lower end of its 95% interval.",
                      part(&interval_estimate::low)});
    fields.push_back({name + "_high" + ending, title + ", to", unit, "The upper end.", part(&interval_estimate::high)});
  };
  add("order_lag", "Lag", "",
      "The mean rank of its spikes while network bursts rise, less the others', on a scale of 1; higher is later.",
      &order_place::lag);
  add("latency", "Latency", "ms",
      "When it has fired a quarter of its spikes of a burst's start, after the whole well has.",
      &order_place::latency_ms);
}

struct channel_pair {
  channel_id first = 0;
  channel_id second = 0;
  double sttc = 0;
  double p = 0;
  bool is_edge = false;
};

class listed_pairs {
 public:
  listed_pairs(const analysis_result& result, const well_findings& found) : activity_(found.activity.get()) {
    if (activity_ != nullptr && (result.options.all_pairs || !activity_->culture.is_large()))
      size_ = activity_->synchrony.pairs.values.size();
  }

  std::size_t size() const { return size_; }

  channel_pair operator[](std::size_t pair) const {
    const auto second = static_cast<std::size_t>((1 + std::sqrt(1 + 8 * static_cast<double>(pair))) / 2);
    const std::vector<channel_id>& origins = activity_->culture.all_spikes->stream().origins;
    const sttc_matrix& pairs = activity_->synchrony.pairs;
    return {origins[pair - sttc_matrix::pair_number(0, second)], origins[second], pairs.values[pair], pairs.p(pair),
            pairs.is_edge(pair)};
  }

 private:
  const well_activity* activity_;
  std::size_t size_ = 0;
};

}  // namespace

declared_table channels_table() {
  std::vector<field<row_of<electrode_activity>>> fields{
      {.name = "channel",
       .title = "Channel",
       .meaning = "Its label.",
       .value = [](electrode_row each) { return each.label(each->channel); }},
      {.name = "x_um",
       .title = "x",
       .unit = "µm",
       .meaning = "Its position, if that is known.",
       .value = coordinate(&electrode_position::x_um)},
      {.name = "y_um",
       .title = "y",
       .unit = "µm",
       .meaning = "Likewise.",
       .value = coordinate(&electrode_position::y_um)},
      {.name = "spikes",
       .title = "Spikes",
       .meaning = "Distinct ones outside the excluded times, whatever --match-spikes thins.",
       .value = [](electrode_row each) { return each->spikes.size(); }},
      {.name = "rate_hz",
       .title = "Rate",
       .unit = "Hz",
       .meaning = "The spikes over the well's duration.",
       .value = [](electrode_row each) { return each->rate_hz; }},
      {.name = "is_active",
       .title = "Active",
       .meaning = "Whether it has --min-spikes-per-min.",
       .value = [](electrode_row each) { return each->is_active; }},
      {.name = "isi_cv",
       .title = "Variation of spike intervals",
       .meaning = "Their SD over their mean.",
       .value = [](electrode_row each) { return each->interval_cv; }},
      {.name = "bursts",
       .title = "Bursts",
       .meaning = "Its rows in bursts.csv.",
       .value = [](electrode_row each) { return each->bursts.count; }},
      {.name = "bursts_per_min",
       .title = "Burst rate",
       .unit = "per min",
       .meaning = "Over the well's duration.",
       .value = [](electrode_row each) { return each->bursts.per_min; }},
      {.name = "burst_duration_s",
       .title = "Burst duration",
       .unit = "s",
       .meaning = "Mean, from first spike to last.",
       .value = [](electrode_row each) { return each->bursts.duration_s; }},
      {.name = "spikes_per_burst",
       .title = "Spikes per burst",
       .meaning = "Mean.",
       .value = [](electrode_row each) { return each->bursts.spikes; }},
      {.name = "rate_in_bursts_hz",
       .title = "Rate within bursts",
       .unit = "Hz",
       .meaning = "Mean of a burst's spikes over its duration.",
       .value = [](electrode_row each) { return each->bursts.rate_hz; }},
      {.name = "percent_in_bursts",
       .title = "Spikes in bursts",
       .unit = "%",
       .meaning = "Of its spikes.",
       .value = [](electrode_row each) { return each->bursts.percent_of_spikes; }},
      {.name = "burst_interval_s",
       .title = "Interval between bursts",
       .unit = "s",
       .meaning = "Mean, from the end of one to the start of the next.",
       .value = [](electrode_row each) { return each->bursts.interval_s; }},
      {.name = "burst_interval_cv",
       .title = "Variation of burst intervals",
       .meaning = "Their SD over their mean.",
       .value = [](electrode_row each) { return each->bursts.interval_cv; }},
      {.name = "sttc",
       .title = "Synchrony (STTC)",
       .meaning = "Mean with the other channels that fired.",
       .value = mean_sttc},
      {.name = "degree",
       .title = "Degree",
       .meaning = "Its edges to active electrodes, if it is active.",
       .value = of_node(&graph_node::degree)},
      {.name = "strength",
       .title = "Strength",
       .meaning = "The sum of those edges' STTC.",
       .value = of_node(&graph_node::strength)},
      {.name = "clustering",
       .title = "Clustering",
       .meaning = "Onnela's weighted coefficient.",
       .value = of_node(&graph_node::clustering)},
      {.name = "module",
       .title = "Module",
       .meaning = "Its module in the graph, from 1.",
       .value = of_node([](const graph_node& node) { return node.module + 1; })},
      {.name = "is_leader",
       .title = "Leader",
       .meaning = "Whether it is among the well's leaders.",
       .value = is_leader}};
  add_place_fields(fields, [](electrode_row each) { return each.well.activity->order.place_of(each->channel); });
  return with_fields<electrode_activity>(
      {.name = "channels", .subject = "channel, silent ones too", .steps = {"measures", "order"}},
      in_activity(&well_activity::electrodes), std::move(fields));
}

declared_table pairs_table() {
  using pair_row = const row_of<channel_pair>&;
  return with_fields<channel_pair>(
      {.name = "pairs",
       .subject = "pair of channels that fired; in a well of over 256, only with --all-pairs",
       .steps = {"measures"}},
      [](const analysis_result& result, const well_findings& found) { return listed_pairs(result, found); },
      {{.name = "first",
        .title = "First",
        .meaning = "A channel.",
        .value = [](pair_row each) { return each.label(each->first); }},
       {.name = "second",
        .title = "Second",
        .meaning = "A later one in the order of labels.",
        .value = [](pair_row each) { return each.label(each->second); }},
       {.name = "sttc",
        .title = "STTC",
        .meaning = "The spike time tiling coefficient within --sttc-window.",
        .value = [](pair_row each) { return each->sttc; }},
       {.name = "p",
        .title = "p",
        .meaning = "The share of the shifts, and the pair itself, that reach it.",
        .value = [](pair_row each) { return each->p; }},
       {.name = "is_edge",
        .title = "Edge",
        .meaning = "Whether the STTC is above 0, and p at most --sttc-alpha.",
        .value = [](pair_row each) { return each->is_edge; }}});
}

declared_table orders_table() {
  using place_row = const row_of<order_place>&;
  std::vector<field<row_of<order_place>>> fields{
      {.name = "order",
       .title = "Order",
       .meaning = "From 1, the commonest first. channels.csv has that one.",
       .value = [](place_row each) { return each->order; }},
      {.name = "bursts",
       .title = "Bursts",
       .meaning = "Those that follow it.",
       .value = [](place_row each) { return each->bursts; }},
      {.name = "channel", .title = "Channel", .meaning = "Its label.", .value = [](place_row each) {
         return each.label(each->channel);
       }}};
  add_place_fields(fields, [](place_row each) { return each.item; });
  const auto places_in = [](const well_activity& each) {
    return std::span(each.order.places).first(each.order.orders > 0 ? each.order.places.size() : 0);
  };
  return with_fields<order_place>(
      {.name = "orders", .subject = "channel in each order that a well has", .steps = {"order"}},
      in_activity(places_in), std::move(fields));
}

}  // namespace spikemine::analysis
