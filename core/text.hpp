#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace spikemine {

/// Natural order: runs of digits compare as numbers, so "2" comes before "10". Only equal texts tie.
bool natural_less(std::string_view a, std::string_view b);

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// With ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// The length of the well-formed UTF-8 that `text` starts with.
std::size_t utf8_prefix(std::string_view text);

/// Safe to show on a terminal: control characters, and bytes that are no character in UTF-8, are written as \xNN.
std::string printable(std::string_view text);

/// `printable`, and safe within an XML or HTML element or attribute.
std::string xml_text(std::string_view text);

/// As one word of a shell's command line.
std::string shell_word(std::string_view text);

/// Something found in a user's input, for a message: printable, in double quotes, and shortened if long.
std::string in_quotes(std::string_view text);

/// `; did you mean "carry"?` if one of `known` is nearly `found`, and otherwise nothing.
std::string did_you_mean(std::string_view found, std::span<const std::string> known);

/// The first few of `names`, each `in_quotes`, and how many more there are.
std::string some_of(std::span<const std::string> names);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// "1 spike", "1,200 spikes".
std::string counted(std::uint64_t number, std::string_view noun);

/// 1610612736 as "1.5 GiB".
std::string format_bytes(std::uint64_t bytes);

}  // namespace spikemine
