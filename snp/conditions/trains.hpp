#pragma once

// Input trains that are computed from a number.

#include <cstdint>

#include "snp/engine/system_view.hpp"

namespace spikemine::snp {

enum class train_form : std::uint8_t { fixed, binary, unary, interval };

struct computed_train {
  train_form form = train_form::fixed;
  /// Where its number is among a case's values.
  std::uint32_t place = 0;

  HOST_DEVICE std::uint64_t length(std::uint64_t number) const {
    if (form == train_form::binary) return number == 0 ? 0 : highest_bit(number) + 1;
    return form == train_form::unary ? number : number + 1;
  }

  HOST_DEVICE spike_count sent(std::uint64_t number, std::uint32_t position) const {
    if (form == train_form::binary) return position < 64 ? number >> position & 1 : 0;
    if (form == train_form::unary) return position < number ? 1 : 0;
    return position == 0 || position == number ? 1 : 0;
  }
};

/// The inputs of one case, to be read like an `inputs_view`.
struct case_inputs {
  const inputs_view& fixed;
  /// By input.
  const computed_train* trains;
  const std::int64_t* values;
  std::uint32_t length;

  HOST_DEVICE spike_count sent(std::uint32_t input, std::uint32_t position) const {
    const computed_train own = trains[input];
    return own.form == train_form::fixed ? fixed.sent(input, position) : own.sent(values[own.place], position);
  }
};

}  // namespace spikemine::snp
