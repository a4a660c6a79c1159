#include "results/report_activity.hpp"

#include <fmt/core.h>

#include <numeric>

#include "analysis/activity.hpp"
#include "core/arithmetic.hpp"
#include "results/packed_numbers.hpp"

namespace spikemine::results {
namespace {

using analysis::well_activity;

/// Enough digits for a figure.
void write_brief(json_writer& json, double value) {
  json.raw(std::isfinite(value) ? fmt::format("{:.4g}", value) : "null");
}

void write_bursts(json_writer& json, const well_activity& activity, const excerpt& part) {
  packed_times times(part.from);
  packed_numbers orders;
  for (const analysis::burst& each : activity.network.bursts) {
    if (each.spikes.back() < part.from || each.spikes.front() > part.to) continue;
    times.add(std::max(each.spikes.front(), part.from));
    times.add(std::min(each.spikes.back(), part.to));
    orders.add(activity.order.followed_by(each).value_or(0));
  }
  json.begin_object().member("count", activity.network.bursts.size()).member("times", times.text());
  json.member("rule", analysis::name_of(activity.network.rule));
  json.member("orders", orders.text()).member("least_spikes", activity.network.least_spikes);
  json.member("least_percent", activity.network.least_percent).key("mean").begin_list();
  for (const auto& [time, rate] : activity.mean_burst) {
    json.begin_list().value(static_cast<double>(time) / millisecond);
    write_brief(json, rate.mean());
    write_brief(json, rate.sd());
    json.end();
  }
  json.end().end();
}

/// For each order, its bursts and each channel's latency with its interval.
void write_orders(json_writer& json, const analysis::burst_order& order, std::span<const channel_id> shown) {
  json.begin_list();
  for (std::uint32_t number = 1; !order.places.empty() && number <= order.places.back().order; ++number) {
    const auto places = std::ranges::equal_range(order.places, number, {}, &analysis::order_place::order);
    json.begin_object().member("bursts", places.empty() ? 0 : places.front().bursts).key("latencies").begin_list();
    for (const analysis::order_place& each : places) {
      const auto channel = std::ranges::lower_bound(shown, each.channel);
      if (channel == shown.end() || *channel != each.channel || std::isnan(each.latency_ms.value)) continue;
      json.begin_list().value(channel - shown.begin());
      for (const double time : {each.latency_ms.value, each.latency_ms.low, each.latency_ms.high})
        write_brief(json, time);
      json.end();
    }
    json.end().end();
  }
  json.end();
}

/// The lower triangle with its diagonal, in thousandths from -1.001; 0 where there is no pair. A large matrix has its
/// channels in order of their modules, and the means of blocks of them.
void write_sttc(json_writer& json, const well_activity& activity, std::span<const channel_id> shown,
                std::size_t most_rows) {
  constexpr std::size_t most_named = 64;
  const analysis::well_synchrony& synchrony = activity.synchrony;
  std::vector<std::size_t> rows(shown.size());
  std::iota(rows.begin(), rows.end(), 0);
  const bool by_module = rows.size() > most_named;
  if (by_module) {
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) {
      return synchrony.node_of.contains(shown[row]) ? synchrony.node_of.at(shown[row]).module : shown.size();
    });
  }
  std::vector<std::size_t> channels;
  const std::vector<channel_id>& origins = activity.culture.all_spikes->stream().origins;
  for (const std::size_t row : rows)
    channels.push_back(std::ranges::lower_bound(origins, shown[row]) - origins.begin());

  const std::size_t block = divide_up(rows.size(), most_rows);
  packed_numbers cells;
  for (std::size_t top = 0; top < rows.size(); top += block) {
    for (std::size_t left = 0; left <= top; left += block) {
      analysis::moments values;
      for (std::size_t row = top; row < std::min(top + block, rows.size()); ++row) {
        for (std::size_t column = left; column < std::min(left + block, row); ++column)
          values.add(synchrony.pairs.values[analysis::sttc_matrix::pair_number(channels[row], channels[column])]);
      }
      cells.add(values.count() > 0 ? std::lround(1000 * values.mean() + 1001) : 0);
    }
  }
  json.begin_object().member("by_module", by_module).member("block", block).member("cells", cells.text());
  json.member("shifts", synchrony.pairs.shifts).end();
}

}  // namespace

void write_activity(json_writer& json, const analysis_result& result, const well_findings& found, const excerpt& part) {
  const well_activity& activity = *found.activity;
  const std::span<const channel_id> shown = found.input->spikes->stream().origins;
  write_bursts(json.key("bursts"), activity, part);
  write_orders(json.key("orders"), activity.order, shown);
  json.member("network_spike_threshold", analysis::network_spike_threshold(activity.culture, result.options));
  if (activity.synchrony.pairs.values.empty() || shown.size() < 2) return;
  constexpr double most_cells = 400'000;
  const double most_rows = std::clamp(std::sqrt(most_cells / static_cast<double>(result.wells.size())), 16.0, 256.0);
  write_sttc(json.key("sttc"), activity, shown, static_cast<std::size_t>(most_rows));
}

}  // namespace spikemine::results
