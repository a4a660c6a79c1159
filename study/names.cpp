#include "study/names.hpp"

#include <array>
#include <filesystem>

#include "core/text.hpp"

namespace spikemine::study {

recording_names::recording_names(std::span<const batch_input> inputs) {
  for (const batch_input& each : inputs) {
    const std::string file = std::filesystem::path(each.name).filename();
    const std::array aliases{each.name, each.path, file, without_endings(each.name), without_endings(file)};
    ways_.resize(aliases.size());
    for (std::size_t way = 0; way < aliases.size(); ++way) ways_[way][aliases[way]].push_back(each.name);
  }
}

std::vector<std::string> recording_names::matching(const std::string& alias) const {
  for (const auto& way : ways_) {
    if (const auto found = way.find(alias); found != way.end()) return found->second;
  }
  return {};
}

std::string well_key(const std::string& name) {
  std::string key = lower_case(name);
  const std::size_t digit = key.find_first_of("0123456789");
  while (digit > 0 && digit != std::string::npos && digit + 1 < key.size() && key[digit] == '0') key.erase(digit, 1);
  return key;
}

}  // namespace spikemine::study
