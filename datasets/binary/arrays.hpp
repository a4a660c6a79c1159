#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "datasets/reading.hpp"
#include "datasets/trend.hpp"

// What the binary formats share: arrays of numbers, and the ways they become spikes. In a message, `what` names the
// array within `input`.

namespace spikemine::datasets {

/// Integers of every width are widened; one too large for that becomes the largest.
using number_array = std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<float>>;

/// How a number is stored. `kind` is NumPy's: i, u or f.
struct number_type {
  char kind;
  std::size_t bytes;
  bool big_endian = false;

  /// An empty array for such numbers; nothing if they are not of a usual kind and width.
  std::optional<number_array> make_array() const;
  /// Appends the numbers in `stored` to an array that `make_array` made.
  void append(std::string_view stored, number_array& to) const;
  /// The numbers in `stored`, which must be of a usual kind and width.
  number_array decode(std::string_view stored) const;
};

/// An array of numbers or of texts, as it was stored.
struct stored_array {
  std::vector<std::uint64_t> shape;
  /// Whether the first index varies fastest.
  bool column_major = false;
  number_array numbers;
  std::vector<std::string> texts;
  /// What it holds, if that is neither. Such an array is left empty.
  std::string other_type;
  /// The `limit_error` that kept it from being read, which matters only if the array is needed.
  std::exception_ptr past_limit;
};

/// Stands for an array whose `limit_error` is being handled.
stored_array array_past_limit();

inline bool holds_numbers(const stored_array& array) { return array.other_type.empty() && array.texts.empty(); }

/// UTF-8 from characters stored as numbers; zeros are padding, and become `blank` if there is one.
std::string text_of_characters(std::string_view stored, const number_type& type, char blank = 0);

/// The little-endian number at `offset`, which must lie within `bytes`.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  std::array<char, sizeof(Number)> stored{};
  bytes.copy(stored.data(), stored.size(), offset);
  if (std::endian::native == std::endian::big) std::ranges::reverse(stored);
  return std::bit_cast<Number>(stored);
}

std::size_t size_of(const number_array& numbers);

bool is_whole(const number_array& numbers);

/// Of the first `count`, without the NaNs.
trend trend_of(const number_array& numbers, std::size_t count = std::string::npos);

/// The length of a train without the NaNs at its end, or the zeros there that follow a later time.
std::size_t unpadded_size(const number_array& train);

/// Whether at most one dimension is longer than 1.
bool is_vector(std::span<const std::uint64_t> shape);

/// The product of the dimensions, or the largest number if that overflows.
std::uint64_t element_count(std::span<const std::uint64_t> shape);

std::vector<double> as_reals(const number_array& numbers);

/// Throws unless every number is whole.
std::vector<std::int64_t> as_integers(number_array numbers, std::string_view what, const source& input);

/// Throws unless every number is a time. Refuses or warns of numbers that wrapped round, or end in zeros.
std::vector<tick> as_times(number_array numbers, time_scale scale, std::string_view what, const source& input,
                           reading& into);

/// "1", "2", and so on.
std::vector<std::string> numbered_labels(std::size_t count);

/// The channel of each spike, from its number. `channel_of` is asked once for each number that occurs.
std::vector<channel_id> channels_of_numbers(std::span<const std::int64_t> numbers,
                                            const std::function<channel_id(std::int64_t)>& channel_of);
/// With the numbers as labels.
std::vector<channel_id> channels_of_numbers(std::span<const std::int64_t> numbers, reading& into);

/// Throws unless there are as many of `what` as there are `spikes`.
void check_one_for_each(std::size_t count, std::string_view what, std::size_t spikes, const source& input);

/// A channel for each train. One with no name takes its number, and a name that repeats gets a suffix and a warning.
/// `wells` has the well of each, or is empty.
std::vector<channel_id> channels_of_trains(std::span<const std::string> names, reading& into,
                                           std::span<const std::string> wells = {});

/// Adds trains that lie end to end. Throws unless `lengths` add up to all of `times`.
void add_trains(std::vector<tick> times, std::span<const std::int64_t> lengths, std::span<const channel_id> ids,
                std::string_view what, const source& input, reading& into);

/// Notes intervals in seconds as invalid, and warns of rows that are none.
void add_invalid_times(std::span<const double> starts, std::span<const double> ends, std::string_view what,
                       reading& into);

}  // namespace spikemine::datasets
