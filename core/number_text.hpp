#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spikemine {

/// Nothing unless all of `text` is a finite number.
std::optional<double> parse_finite(std::string_view text);

/// Nothing unless all of `text` is a whole number, 0 or more; "1e6" will do.
std::optional<std::uint64_t> parse_count(std::string_view text);

}  // namespace spikemine
