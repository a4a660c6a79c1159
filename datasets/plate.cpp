#include "datasets/plate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/text.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {

std::string_view without_unit(std::string_view label) { return label.substr(0, label.find('_', label.find('_') + 1)); }

std::string_view well_of_electrode(std::string_view label) {
  const std::size_t mark = label.find('_');
  const bool matches = (mark == 2 || mark == 3) && label[0] >= 'A' && label[0] <= 'P' &&
                       is_digits(label.substr(1, mark - 1)) && is_digits(label.substr(mark + 1));
  return matches ? label.substr(0, mark) : std::string_view();
}

std::vector<std::string> wells_of_plate(std::string_view description) {
  struct shape {
    int rows;
    int columns;
  };
  static constexpr std::array<shape, 5> shapes{{{2, 3}, {3, 4}, {4, 6}, {6, 8}, {8, 12}}};
  std::vector<std::string> wells;
  for (const std::string& word : words_of(description)) {
    const auto* plate =
        std::ranges::find(shapes, word, [](shape each) { return std::to_string(each.rows * each.columns); });
    if (plate == shapes.end()) continue;
    for (int i = 0; i < plate->rows * plate->columns; ++i) {
      wells.push_back(fmt::format("{}{}", static_cast<char>('A' + i / plate->columns), i % plate->columns + 1));
    }
    break;
  }
  return wells;
}

void add_to_plate_map(std::string_view well, std::string_view name, std::string_view value, reading& into) {
  value = trim(value);
  if (value.empty()) return;
  const auto as_text = [](std::string_view text) {
    return has_binary_characters(text) ? printable(text) : std::string(text);
  };
  into.notes().plate_map.push_back({as_text(well), std::string(name), as_text(value)});
}

void find_wells(well_labels taken, reading& into) {
  std::set<std::string_view> wells;
  std::size_t matching = 0;
  std::size_t plain = 0;
  for (channel_id id = 0; id < into.channel_count(); ++id) {
    if (!into[id].well.empty()) return;
    const std::string_view label = without_unit(into[id].label);
    const std::string_view well = well_of_electrode(label);
    if (well.empty()) continue;
    wells.insert(well);
    ++matching;
    const std::string_view place = label.substr(well.size() + 1);
    plain += place.size() == 2 && place.find_first_of("09") == std::string_view::npos ? 1 : 0;
  }
  const std::size_t accepted = taken == well_labels::always ? matching : taken == well_labels::if_plain ? plain : 0;
  if (accepted == into.channel_count()) {
    for (channel_id id = 0; id < into.channel_count(); ++id)
      into[id].well = well_of_electrode(without_unit(into[id].label));
  } else if (wells.size() > 1 && 2 * matching >= into.channel_count()) {
    into.warn(
        "the channels look like electrodes in several wells, but are taken as one culture; to keep wells apart, pick "
        "one's electrodes with --channels, or use a CSV file with a column well");
  }
}

}  // namespace spikemine::datasets
