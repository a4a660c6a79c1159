#include "datasets/text/guessed_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/text.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {

std::optional<std::string> doubt_about_names(const source& input, std::span<const std::string> names) {
  if (!input.has_guessed_text()) return std::nullopt;
  const auto name = std::ranges::find_if_not(names, is_ascii);
  if (name == names.end()) return std::nullopt;
  return fmt::format(
      "the text is not valid UTF-8, and is taken for Latin-1, which gives {}; pass --encoding latin1 if that is right, "
      "or else the file's encoding",
      in_quotes(*name));
}

void warn_of_guessed_labels(const source& input, reading& into) {
  if (!input.has_guessed_text()) return;
  std::vector<std::string> names;
  for (channel_id id = 0; id < into.channel_count(); ++id)
    names.insert(names.end(), {into[id].label, into[id].well, into[id].quality});
  for (const well_attribute& fact : into.notes().plate_map) names.push_back(fact.value);
  if (const auto doubt = doubt_about_names(input, names)) into.warn(*doubt);
}

}  // namespace spikemine::datasets
