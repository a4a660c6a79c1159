#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace spikemine {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Removes the digits that `text` starts with, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::size_t length = std::ranges::find_if_not(text, is_digit) - text.begin();
  std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), length));
  return digits;
}

/// The bytes of the character that `text` starts with; 0 if it is not well formed (table 3-7 of the Unicode standard).
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  const bool is_overlong = lead < 0xc2 || (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xf0 && byte(1) < 0x90);
  const bool is_surrogate = lead == 0xed && byte(1) >= 0xa0;
  const bool is_past_unicode = lead > 0xf4 || (lead == 0xf4 && byte(1) >= 0x90);
  if (is_overlong || is_surrogate || is_past_unicode) return 0;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
  }
  return length;
}

/// Like `character_length`, but also 0 for a control character, and for U+FFFE and U+FFFF, which XML forbids.
std::size_t printable_length(std::string_view text) {
  const std::string_view character = text.substr(0, character_length(text));
  const bool is_control = character < " " || (character >= "\x7f" && character < "\u00a0");
  return is_control || character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf" ? 0 : character.size();
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

constexpr std::size_t longest_quoted = 60;

}  // namespace

bool natural_less(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_digit(left[0]) && is_digit(right[0])) {
      const std::string_view x = take_number(left);
      const std::string_view y = take_number(right);
      if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
    } else if (left[0] != right[0]) {
      return left.substr(0, 1) < right.substr(0, 1);
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() == right.empty() ? a < b : left.empty();
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lowered;
}

std::size_t utf8_prefix(std::string_view text) {
  std::size_t prefix = 0;
  while (prefix < text.size()) {
    const std::size_t length = character_length(text.substr(prefix));
    if (length == 0) break;
    prefix += length;
  }
  return prefix;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    shown += length > 0 ? text.substr(0, length) : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

std::string in_quotes(std::string_view text) {
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest_quoted)), text.size() > longest_quoted ? "..." : "");
}

std::string did_you_mean(std::string_view found, std::span<const std::string> known) {
  if (found.size() > longest_quoted) return {};
  const std::string wanted = lower_case(found);
  const std::string* nearest = nullptr;
  std::size_t too_far = found.size() / 3 + 2;
  for (const std::string& name : known) {
    if (name.size() >= found.size() + too_far) continue;
    const std::size_t distance = edit_distance(wanted, lower_case(name));
    if (distance < too_far && distance < std::max(name.size(), found.size())) {
      nearest = &name;
      too_far = distance;
    }
  }
  return nearest != nullptr ? fmt::format("; did you mean {}?", in_quotes(*nearest)) : "";
}

std::string some_of(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 12);
  std::string list;
  for (const std::string& name : names.first(shown)) list += (list.empty() ? "" : ", ") + in_quotes(name);
  return shown == names.size() ? list : fmt::format("{} and {} more", list, with_commas(names.size() - shown));
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  double scaled = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; scaled >= 1024 && unit + 1 < units.size(); ++unit) scaled /= 1024;
  return fmt::format("{:.1f} {}", scaled, units[unit]);
}

}  // namespace spikemine
