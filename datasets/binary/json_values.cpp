#include "datasets/binary/json_values.hpp"

#include <nlohmann/json.hpp>

#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {

std::optional<std::vector<std::string>> json_values(std::string_view text, const std::string& pointer) {
  const nlohmann::json document = nlohmann::json::parse(text, nullptr, false);
  const nlohmann::json::json_pointer place(pointer);
  if (!document.is_object() || !document.contains(place) || document.at(place).is_object()) return std::nullopt;
  std::vector<std::string> values;
  for (const nlohmann::json& each : document.at(place)) {
    if (!each.is_string() && !each.is_number()) return std::nullopt;
    values.push_back(each.is_string() ? each.get<std::string>() : each.dump());
  }
  return values;
}

std::optional<double> json_number(std::string_view text, const std::string& pointer) {
  const auto values = json_values(text, pointer);
  return values && values->size() == 1 ? number_in(values->front()) : std::nullopt;
}

}  // namespace spikemine::datasets
