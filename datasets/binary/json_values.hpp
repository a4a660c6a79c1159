#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spikemine::datasets {

/// The number or text at a JSON pointer such as "/a/b", or those of the list there. Nothing if `text` is not JSON or
/// has no such value.
std::optional<std::vector<std::string>> json_values(std::string_view text, const std::string& pointer);

std::optional<double> json_number(std::string_view text, const std::string& pointer);

}  // namespace spikemine::datasets
