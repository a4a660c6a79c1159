// The layouts are those that Axion's MATLAB reader, AxionFileLoader, takes apart.

#include "datasets/binary/axion_tags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/text.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

enum tag_type : std::uint16_t { well_treatment = 1, user_note = 2, system_note = 3, data_loss = 4, stimulation = 5 };

/// A tag starts with its type, a date, its identifier and its revision.
constexpr std::size_t identifier_offset = 16;
constexpr std::size_t identifier_bytes = 16;
constexpr std::size_t common_bytes = 36;

/// The amount is stored in the base unit, beside the power of ten of the prefix that the user typed.
std::pair<std::string, std::string> dose_of(double amount, int exponent, const std::string& unit) {
  const std::map<int, std::string> prefixes{{3, "m"}, {6, "u"}, {9, "n"}, {12, "p"}, {15, "f"}, {-3, "k"}, {-6, "M"}};
  // The maker gives 6 for micro. An amount below 1 is not in thousands, whichever sign a writer took.
  if (std::abs(amount) < 1) exponent = std::abs(exponent);
  if (!prefixes.contains(exponent)) return {fmt::format("{:.12g}", amount), unit};
  return {fmt::format("{:.12g}", amount * std::pow(10, exponent)), prefixes.at(exponent) + unit};
}

void read_well(axion_fields fields, reading& into) {
  constexpr unsigned is_on = 1;
  constexpr unsigned is_control = 2;
  const auto column = fields.number<std::uint8_t>();
  const std::string well = axion_well(column, fields.number<std::uint8_t>());
  fields.bytes(2);  // no electrode
  const auto flags = fields.number<std::uint8_t>();
  if (well.empty() || !fields.is_whole()) return into.warn("a tag of well information is damaged, and is left out");
  into.add_well(well);
  const auto note = [&](const char* name, std::string_view value) { add_to_plate_map(well, name, value, into); };
  note("active", (flags & is_on) != 0 ? "true" : "false");
  note("control", (flags & is_control) != 0 ? "true" : "false");
  fields.bytes(3);  // a colour
  note("treatment", fields.text());
  note("additional_information", fields.text());
  const auto amount = fields.number<double>();
  const auto exponent = fields.number<std::int8_t>();
  const std::string unit = fields.text();
  if (!fields.is_whole() || !std::isfinite(amount) || (amount == 0 && unit.empty())) return;
  const auto [dose, units] = dose_of(amount, exponent, unit);
  note("dose", dose);
  note("units", units);
}

/// As in a spike list, a note counts only if it speaks of a trigger.
void read_event(axion_fields fields, bool is_note, reading& into) {
  const auto scale = time_scale::of_rate(fields.number<double>());
  const auto sample = fields.number<std::int64_t>();
  const std::optional<tick> time = scale ? (*scale)(sample) : std::nullopt;
  if (!time || !fields.is_whole())
    return into.warn("a tag of a stimulus or a note has no usable time, and is left out");
  fields.bytes(12);  // a duration, and no electrode
  if (!is_note || lower_case(fields.text()).find("trigger") != std::string::npos) into.add_trigger(*time);
}

/// Every well is active and none is a control, unless somebody said otherwise.
void drop_if_always(std::string_view name, std::string_view usual, std::vector<well_attribute>& plate_map) {
  const auto is_unusual = [&](const well_attribute& each) { return each.name == name && each.value != usual; };
  if (std::ranges::any_of(plate_map, is_unusual)) return;
  std::erase_if(plate_map, [&](const well_attribute& each) { return each.name == name; });
}

}  // namespace

std::string_view axion_fields::bytes(std::size_t count) {
  is_whole_ &= count <= rest_.size();
  const std::string_view taken = is_whole_ ? rest_.substr(0, count) : std::string_view();
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string axion_fields::text() { return as_utf8(trim(bytes(number<std::uint32_t>()))); }

std::string axion_well(unsigned column, unsigned row) {
  constexpr unsigned most_rows = 16;
  constexpr unsigned most_columns = 24;
  if (row < 1 || row > most_rows || column < 1 || column > most_columns) return {};
  return fmt::format("{}{}", static_cast<char>('A' + row - 1), column);
}

void axion_tags::add(std::string entry) {
  if (entry.size() < common_bytes) return;
  const auto number = number_at<std::uint32_t>(entry, identifier_offset + identifier_bytes);
  revision& known = latest_[entry.substr(identifier_offset, identifier_bytes)];
  if (number >= known.number) known = {number, std::move(entry)};
}

void axion_tags::read_into(reading& into) const {
  for (const auto& [identifier, tag] : latest_) {
    const auto type = number_at<std::uint16_t>(tag.entry, 0);
    const axion_fields fields(std::string_view(tag.entry).substr(common_bytes));
    if (type == well_treatment) read_well(fields, into);
    if (type == stimulation || type == user_note || type == system_note) read_event(fields, type != stimulation, into);
    if (type == data_loss)
      into.warn("a tag says that data were lost while recording; find the time in AxIS, and leave it out");
  }
  drop_if_always("active", "true", into.notes().plate_map);
  drop_if_always("control", "false", into.notes().plate_map);
}

}  // namespace spikemine::datasets
