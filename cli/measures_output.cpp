#include "cli/measures_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/table.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

constexpr std::array chief_measures{
    "active_electrodes",        "active_rate_hz", "bursts_per_min", "percent_in_bursts", "network_bursts_per_min",
    "network_burst_duration_s", "sttc",           "latency_sd_ms",  "order_reliability"};

/// Those that are defined, in order.
std::vector<double> values_of(const table& measures, std::string_view name) {
  std::vector<double> values;
  for (std::size_t row = 0; row < measures.rows.size(); ++row) {
    if (const auto value = number_in(measures.at(row, name))) values.push_back(*value);
  }
  std::ranges::sort(values);
  return values;
}

std::string about_plate(const table& measures) {
  std::string text = counted(measures.rows.size(), "well");
  const char* joint = ": ";
  for (const auto& [name, having] : {std::pair{"active_electrodes", "active electrodes"},
                                     {"network_bursts_per_min", "network bursts"},
                                     {"orders", "an order within bursts"}}) {
    const std::vector<double> values = values_of(measures, name);
    if (values.empty()) continue;
    text += fmt::format("{}{} with {}", std::exchange(joint, ", "),
                        values.end() - std::ranges::upper_bound(values, 0.0), having);
  }
  return text + ".\n";
}

std::string about_culture(const table& measures) {
  const auto orders = number_in(measures.at(0, "orders"));
  if (orders.value_or(0) == 0)
    return number_in(measures.at(0, "order_spread")) ? "No order within network bursts was found.\n" : "";
  const auto& leaders = std::get<std::string>(measures.at(0, "leaders"));
  return fmt::format("Electrodes join network bursts in {}{}{}.\n",
                     *orders > 1 ? fmt::format("{} distinct orders", *orders) : "an order",
                     leaders.empty() ? ""
                     : *orders > 1   ? ", the commonest led by "
                                     : ", led by ",
                     printable(leaders));
}

}  // namespace

std::string measures_in_brief(const table& measures) {
  const bool is_plate = measures.rows.size() > 1;
  table shown{.columns = {"measure", is_plate ? "median" : "value"}};
  if (is_plate) shown.columns.insert(shown.columns.end(), {"lowest", "highest"});
  for (const char* name : chief_measures) {
    const std::vector<double> values = values_of(measures, name);
    if (values.empty()) continue;
    const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    shown.rows.push_back({name, median, values.front(), values.back()});
    shown.rows.back().resize(shown.columns.size());
  }
  const std::string values = shown.rows.empty() ? "" : to_text(shown);
  return (is_plate ? about_plate(measures) + values : values + about_culture(measures)) + "\n";
}

}  // namespace spikemine::cli
