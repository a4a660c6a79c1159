#pragma once

// States as bit fields.
//
// The neurons fill 63-bit words from the top down, so states compare in neuron order whatever the fields' widths. From
// the bottom up a neuron has its count, its steps left closed, and its pending spikes or its wait. With anti-spikes,
// every count is in two's complement. A source's synapses are packed like a state.

#include <cstdint>

#include "snp/engine/neuron.hpp"

namespace spikemine::snp {

using word = std::uint64_t;

HOST_DEVICE constexpr word low_bits(std::uint32_t bits) { return (word{1} << bits) - 1; }

/// The number that `bits` bits of two's complement stand for; there must be at least one.
HOST_DEVICE constexpr std::int64_t sign_extended(word value, std::uint32_t bits) {
  const word sign = word{1} << (bits - 1);
  return static_cast<std::int64_t>((value ^ sign) - sign);
}

/// One of no bits reads as 0.
struct field {
  std::uint32_t index = 0;
  std::uint16_t shift = 0;
  std::uint16_t bits = 0;

  template <class Words>
  HOST_DEVICE word read(const Words& state) const {
    return state[index] >> shift & low_bits(bits);
  }

  template <class Words>
  HOST_DEVICE void write(const Words& state, word value) const {
    state[index] = (state[index] & ~(low_bits(bits) << shift)) | (value & low_bits(bits)) << shift;
  }
};

/// An input has only `signals` and a row.
struct alignas(16) packed_source {
  rule_table table;
  std::uint32_t first_part = 0;
  std::uint32_t last_part = 0;
  std::uint32_t signals = 0;
  /// Pending spikes are stored less this, which usually leaves no bits.
  spike_count least_pending = 0;
  std::uint8_t shift = 0;
  std::uint8_t count_bits = 0;
  std::uint8_t timer_bits = 0;
  std::uint8_t pending_bits = 0;
  std::uint32_t index = 0;
  /// Added to the number of one of its table's cells, it gives the place of that cell's mark of use.
  std::uint64_t mark_offset = 0;

  HOST_DEVICE word mask() const { return low_bits(count_bits + timer_bits + pending_bits) << shift; }
  HOST_DEVICE spike_count count(word in) const { return in >> shift & low_bits(count_bits); }
  HOST_DEVICE std::uint32_t steps_left(word in) const { return in >> (shift + count_bits) & low_bits(timer_bits); }
  /// While it is open.
  HOST_DEVICE std::uint32_t waited(word in) const {
    return in >> (shift + count_bits + timer_bits) & low_bits(pending_bits);
  }
  /// While it is closed.
  HOST_DEVICE spike_count pending(word in) const { return least_pending + waited(in); }

  HOST_DEVICE word pack(const neuron_contents& own) const {
    const word delay = own.is_closed() ? word{own.pending - least_pending} << timer_bits | own.steps_left : 0;
    return (delay << count_bits | own.count) << shift;
  }

  // The same for any system.

  HOST_DEVICE neuron_contents unpack_general(word in, bool is_signed) const {
    const auto held =
        static_cast<spike_count>(is_signed && count_bits > 0 ? sign_extended(count(in), count_bits) : count(in));
    return {held, steps_left(in), steps_left(in) > 0 ? pending(in) : waited(in)};
  }

  HOST_DEVICE word pack_general(const neuron_contents& own) const {
    const spike_count top = own.is_closed() ? own.pending - least_pending : own.pending;
    return ((word{top} << timer_bits | own.steps_left) << count_bits | (own.count & low_bits(count_bits))) << shift;
  }
};

/// One of a neuron's tables, with its offset as in `packed_source`.
struct marked_table {
  rule_table table;
  std::uint64_t mark_offset = 0;
};

/// What one spike from a source adds to one word.
struct alignas(16) row_part {
  word spikes = 0;
  std::uint32_t index = 0;
};

struct word_masks {
  /// Of each neuron with rules: its highest bit, and its others.
  word tops = 0;
  word below_tops = 0;
  word timers = 0;
  /// The bit above each count.
  word count_ends = 0;
  word counts = 0;
};

}  // namespace spikemine::snp
