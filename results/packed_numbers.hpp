#pragma once

// Long lists of numbers as short strings, which page/unpack.js reads.

#include <cstdint>
#include <string>
#include <string_view>

#include <spikemine/time.hpp>

namespace spikemine::results {

/// A character holds five bits, the lowest first, and a sixth that says whether more follow.
class packed_numbers {
 public:
  void add(std::uint64_t number) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    for (; number >= 32; number /= 32) text_ += digits[32 + number % 32];
    text_ += digits[number];
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Times that never fall, from `origin` on. Each is rounded to a step, and packed as the steps since the one before.
class packed_times {
 public:
  /// Far shorter than a spike, and long enough for most intervals to take two or three characters.
  static constexpr tick step = 100 * microsecond;

  explicit packed_times(tick origin) : origin_(origin) {}

  void add(tick time) {
    const tick steps = (time - origin_ + step / 2) / step;
    differences_.add(steps - steps_);
    steps_ = steps;
  }

  const std::string& text() const { return differences_.text(); }

 private:
  tick origin_;
  tick steps_ = 0;
  packed_numbers differences_;
};

}  // namespace spikemine::results
