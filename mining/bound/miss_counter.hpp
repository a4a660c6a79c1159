#pragma once

// The bound's inner loop, which both devices share.

#include <cstdint>

#include "core/host_device.hpp"

namespace spikemine {

/// Counts the rows of a bit matrix that miss each column, for a `Word` of columns at once, and notes the columns that
/// have had too many. A count's binary digits lie in as many words, so a row costs a few operations on whole words.
template <class Word>
class miss_counter {
 public:
  static constexpr int block_rows = 16;
  static constexpr int digit_count = 20;

  /// Each count starts so high that one miss more than `allowed` overflows it. No column is ever dropped if more are
  /// allowed than the digits can hold.
  [[gnu::always_inline]] HOST_DEVICE miss_counter(const Word& columns, std::uint32_t allowed)
      : alive_(columns), can_drop_(allowed >> digit_count == 0) {
    for (int digit = 0; digit < digit_count; ++digit) digits_[digit] = (allowed >> digit & 1) != 0 ? Word{} : ~Word{};
  }

  /// Adds a block of rows, which it overwrites. Rows of ones fill up a short block.
  [[gnu::always_inline]] HOST_DEVICE void add(Word (&rows)[block_rows]) {
    for (Word& row : rows) row = ~row;
    add_pairs<0, block_rows>(rows);
    Word carry = rows[0];
    for (int digit = block_digits; digit < digit_count; ++digit) {
      digits_[digit] ^= carry;
      carry &= ~digits_[digit];
    }
    if (can_drop_) alive_ &= ~carry;
  }

  /// The columns with no more misses than are allowed.
  HOST_DEVICE const Word& alive() const { return alive_; }

 private:
  static constexpr int block_digits = 4;

  /// Harley and Seal's carry-save adders: two addends and a digit make the digit and one addend for the next.
  template <int Digit, int Addends>
  [[gnu::always_inline]] HOST_DEVICE void add_pairs(Word (&addends)[block_rows]) {
    for (int i = 0; i < Addends; i += 2) {
      const Word odd = addends[i] ^ addends[i + 1];
      addends[i / 2] = (addends[i] & addends[i + 1]) | (odd & digits_[Digit]);
      digits_[Digit] ^= odd;
    }
    if constexpr (Digit + 1 < block_digits) add_pairs<Digit + 1, Addends / 2>(addends);
  }

  Word digits_[digit_count];
  Word alive_;
  bool can_drop_;
};

}  // namespace spikemine
