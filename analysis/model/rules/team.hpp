#pragma once

// The rules in this folder are written once, for a team that shares one piece of work: a block of threads on the GPU,
// and one thread on the CPU, whose loops the compiler turns into vector code. Every sum is taken in one order, nothing
// is fused, and `exp_of` and `log_of` are our own, so both devices give the same bits.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/host_device.hpp"

/// Before a loop. nvcc does not know the pragma, and unrolls such loops unasked.
#ifdef __CUDACC__
#define UNROLL_ON_HOST(times)
#else
#define AS_PRAGMA(text) _Pragma(#text)
#define UNROLL_ON_HOST(times) AS_PRAGMA(GCC unroll times)
#endif

namespace spikemine::analysis::model {

/// The team on the CPU. What one call writes, all members see after it; between calls they only read.
struct lone_worker {
  void once(auto work) const { work(); }

  void each(int count, auto work) const {
    for (int i = 0; i < count; ++i) work(i);
  }

  void each(int rows, int columns, auto work) const {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) work(row, column);
    }
  }

  /// Calls `take(column, sum)` with the sum of `term(row, column)` over the rows. `columns` is a multiple of `Block`.
  template <int Block>
  void sum_rows(int rows, int columns, auto term, auto take) const {
    for (int first = 0; first < columns; first += Block) {
      std::array<float, Block> sums{};
      for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < Block; ++i) sums[i] += term(row, first + i);
      }
      for (int i = 0; i < Block; ++i) take(first + i, sums[i]);
    }
  }

  /// The same for `Columns` sums of `weight(row)` times the numbers at `values(row)`. Most of the time is spent here,
  /// and compilers keep the sums in registers only when they are spelt out as vectors.
  template <int Columns>
  void mix_rows(int rows, auto weight, auto values, auto take) const {
    using lanes = float __attribute__((vector_size(32)));
    constexpr int vectors = Columns / 8;
    lanes sums[vectors];
    UNROLL_ON_HOST(16)
    for (int i = 0; i < vectors; ++i) sums[i] = lanes{};
    for (int row = 0; row < rows; ++row) {
      const float factor = weight(row);
      const float* from = values(row);
      UNROLL_ON_HOST(16)
      for (int i = 0; i < vectors; ++i) {
        lanes some;
        std::memcpy(&some, from + 8 * i, sizeof some);
        sums[i] += factor * some;
      }
    }
    std::array<float, Columns> totals;
    UNROLL_ON_HOST(16)
    for (int i = 0; i < vectors; ++i) {
      const lanes some = sums[i];
      std::memcpy(&totals[8 * i], &some, sizeof some);
    }
    UNROLL_ON_HOST(1)
    for (int i = 0; i < Columns; ++i) take(i, totals[i]);
  }

  /// Calls `work(begin, end)` for parts that together hold `count` items. They may `increment` shared counters.
  void share(std::size_t count, auto work) const { work(std::size_t{0}, count); }
  static void increment(std::uint32_t& counter) { ++counter; }
};

/// Every member that needs such a sum takes it for itself.
HOST_DEVICE float sum_of(int count, auto term) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += term(i);
  return sum;
}

// These take values, as device code cannot refer to a constant of the host.
HOST_DEVICE inline float at_least(float value, float least) { return value < least ? least : value; }
HOST_DEVICE inline float at_most(float value, float most) { return value > most ? most : value; }
HOST_DEVICE inline float between(float value, float least, float most) { return at_most(at_least(value, least), most); }

template <class To>
HOST_DEVICE To with_bits_of(auto value) {
  To copy;
  std::memcpy(&copy, &value, sizeof copy);
  return copy;
}

/// Within 3e-7 of e^x. It stops at e^-40 and e^40, so that products neither overflow nor become slow denormal numbers.
HOST_DEVICE inline float exp_of(float x) {
  constexpr float rounder = 0x1.8p23F;
  x = between(x, -40, 40);
  const float doublings = (x * 1.44269504F + rounder) - rounder;
  const float rest = (x - doublings * 0.693359375F) + doublings * 2.12194440e-4F;
  const float series =
      1 +
      rest * (1 + rest * (1.F / 2 + rest * (1.F / 6 + rest * (1.F / 24 + rest * (1.F / 120 + rest * (1.F / 720))))));
  return series * with_bits_of<float>((static_cast<std::int32_t>(doublings) + 127) << 23);
}

/// The natural logarithm of a positive, normal number.
HOST_DEVICE inline float log_of(float x) {
  constexpr std::int32_t root_half = 0x3f3504f3;
  const std::int32_t doublings = (with_bits_of<std::int32_t>(x) - root_half) >> 23;
  const auto rest = with_bits_of<float>(with_bits_of<std::int32_t>(x) - doublings * (1 << 23));
  const float ratio = (rest - 1) / (rest + 1);
  const float square = ratio * ratio;
  return static_cast<float>(doublings) * 0.693147181F +
         2 * ratio * (1 + square * (1.F / 3 + square * (1.F / 5 + square * (1.F / 7))));
}

}  // namespace spikemine::analysis::model
