#include "datasets/binary/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "core/raw_vector.hpp"
#include "core/text.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

template <class Stored, class Wide>
void append_as(std::string_view stored, bool big_endian, number_array& to) {
  auto& numbers = std::get<std::vector<Wide>>(to);
  const bool reversed = big_endian != (std::endian::native == std::endian::big);
  for (; stored.size() >= sizeof(Stored); stored.remove_prefix(sizeof(Stored))) {
    std::array<char, sizeof(Stored)> bytes;
    std::copy_n(stored.begin(), bytes.size(), bytes.begin());
    if (reversed) std::ranges::reverse(bytes);
    auto number = std::bit_cast<Stored>(bytes);
    if constexpr (std::is_same_v<Stored, std::uint64_t>)
      number = std::min<Stored>(number, std::numeric_limits<Wide>::max());
    numbers.push_back(static_cast<Wide>(number));  // NOLINT(bugprone-signed-char-misuse): int8 is a number here
  }
}

template <class Signed>
void append_integers(std::string_view stored, const number_type& type, number_array& to) {
  if (type.kind == 'i') return append_as<Signed, std::int64_t>(stored, type.big_endian, to);
  append_as<std::make_unsigned_t<Signed>, std::int64_t>(stored, type.big_endian, to);
}

/// Throws if whole numbers have overflowed the type that they were saved in.
void check_not_wrapped(std::span<const std::int64_t> numbers, time_scale scale, std::string_view what,
                       const source& input) {
  if (numbers.empty()) return;
  const auto [least, most] = std::ranges::minmax(numbers);
  if (most == std::numeric_limits<std::int64_t>::max()) {
    input.fail(
        fmt::format("{} holds a number of 2^63 or more, which is a negative time that was saved as unsigned; "
                    "save it as int64, or leave out the spikes before time zero",
                    what));
  }
  constexpr std::int64_t edge = std::int64_t{1} << 31;
  if (scale.unit() != 1 && least >= -edge && least < -edge / 2 && most < edge && most > edge / 2) {
    input.fail(
        fmt::format("{} runs from {} to {}, so its times overflowed int32 and wrapped round to negative ones; "
                    "save them as int64",
                    what, least, most));
  }
}

void warn_of_zeros_at_end(std::span<const tick> times, std::string_view what, const reading& into) {
  constexpr std::size_t fewest = 3;
  const auto last = std::find_if(times.rbegin(), times.rend(), [](tick time) { return time != 0; });
  const std::size_t zeros = last - times.rbegin();
  if (zeros < fewest || last == times.rend() || *last < 0) return;
  into.warn(
      fmt::format("{} ends in {}, which are read as spikes at time 0; they may be padding, or the file may have "
                  "been cut short, and --from 1ns leaves them out",
                  what, counted(zeros, "zero")));
}

}  // namespace

std::optional<number_array> number_type::make_array() const {
  if (kind == 'f' && bytes == 8) return std::vector<double>();
  if (kind == 'f' && bytes == 4) return std::vector<float>();
  if ((kind == 'i' || kind == 'u') && bytes <= 8 && std::has_single_bit(bytes)) return std::vector<std::int64_t>();
  return std::nullopt;
}

void number_type::append(std::string_view stored, number_array& to) const {
  if (kind == 'f' && bytes == 8) return append_as<double, double>(stored, big_endian, to);
  if (kind == 'f') return append_as<float, float>(stored, big_endian, to);
  if (bytes == 1) return append_integers<std::int8_t>(stored, *this, to);
  if (bytes == 2) return append_integers<std::int16_t>(stored, *this, to);
  if (bytes == 4) return append_integers<std::int32_t>(stored, *this, to);
  append_integers<std::int64_t>(stored, *this, to);
}

number_array number_type::decode(std::string_view stored) const {
  number_array numbers = make_array().value();
  std::visit([&](auto& values) { values.reserve(stored.size() / bytes); }, numbers);
  append(stored, numbers);
  return numbers;
}

stored_array array_past_limit() {
  return {.other_type = "not read, as it is past the size limit", .past_limit = std::current_exception()};
}

std::string text_of_characters(std::string_view stored, const number_type& type, char blank) {
  std::string text;
  const number_array characters = type.decode(stored);
  for (const std::int64_t character : std::get<0>(characters)) {
    if (character != 0 || blank != 0) append_utf8(text, character != 0 ? character : blank);
  }
  return text;
}

std::size_t size_of(const number_array& numbers) {
  return std::visit([](const auto& values) { return values.size(); }, numbers);
}

bool is_whole(const number_array& numbers) {
  return std::visit(
      [](const auto& values) {
        return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
      },
      numbers);
}

trend trend_of(const number_array& numbers, std::size_t count) {
  trend found;
  std::visit(
      [&](const auto& values) {
        for (const double value : std::span(values).first(std::min(count, values.size()))) {
          if (!std::isnan(value)) found.add(value);
        }
      },
      numbers);
  return found;
}

std::size_t unpadded_size(const number_array& train) {
  return std::visit(
      [](const auto& values) -> std::size_t {
        const auto number =
            std::find_if(values.rbegin(), values.rend(), [](double value) { return !std::isnan(value); });
        const auto time = std::find_if(number, values.rend(), [](double value) { return value != 0; });
        // A train in no order may end in a true zero.
        const bool is_padded = time != values.rend() && *time > 0 && std::is_sorted(values.begin(), time.base());
        return values.rend() - (is_padded ? time : number);
      },
      train);
}

bool is_vector(std::span<const std::uint64_t> shape) {
  return std::ranges::count_if(shape, [](std::uint64_t length) { return length > 1; }) <= 1;
}

std::uint64_t element_count(std::span<const std::uint64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, saturating_product);
}

std::vector<double> as_reals(const number_array& numbers) {
  return std::visit([](const auto& values) { return std::vector<double>(values.begin(), values.end()); }, numbers);
}

std::vector<std::int64_t> as_integers(number_array numbers, std::string_view what, const source& input) {
  if (auto* integers = std::get_if<std::vector<std::int64_t>>(&numbers)) return std::move(*integers);
  std::vector<std::int64_t> integers;
  integers.reserve(size_of(numbers));
  std::visit(
      [&](const auto& values) {
        for (const double value : values) {
          if (value != std::floor(value) || std::abs(value) > 0x1p62) {
            input.fail(fmt::format("{} holds {}, where a whole number was expected", what, value));
          }
          integers.push_back(static_cast<std::int64_t>(value));
        }
      },
      numbers);
  return integers;
}

std::vector<tick> as_times(number_array numbers, time_scale scale, std::string_view what, const source& input,
                           reading& into) {
  const auto convert = [&](const auto& values, std::vector<tick>& times) {
    into.work().threads().for_ranges(values.size(), 1 << 17, [&](std::size_t begin, std::size_t end, unsigned) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto time = scale(values[i]);
        if (!time) {
          input.fail(fmt::format("{} holds {}, which is not a time in {}; {}", what, values[i], scale.name(),
                                 std::isfinite(static_cast<double>(values[i])) ? unit_advice : "remove it"));
        }
        times[i] = *time;
      }
    });
  };
  if (auto* integers = std::get_if<std::vector<std::int64_t>>(&numbers)) {
    check_not_wrapped(*integers, scale, what, input);
    convert(*integers, *integers);
    warn_of_zeros_at_end(*integers, what, into);
    return std::move(*integers);
  }
  std::vector<tick> times = large_vector<tick>(size_of(numbers));
  if (const auto* singles = std::get_if<std::vector<float>>(&numbers)) {
    const auto is_exact = [](float value) { return value == std::floor(value) && std::abs(value) <= 0x1p24F; };
    if (!std::ranges::all_of(*singles, is_exact)) into.note_single_precision();
    convert(*singles, times);
  } else {
    convert(std::get<std::vector<double>>(numbers), times);
  }
  warn_of_zeros_at_end(times, what, into);
  return times;
}

std::vector<std::string> numbered_labels(std::size_t count) {
  std::vector<std::string> labels;
  for (std::size_t number = 1; number <= count; ++number) labels.push_back(std::to_string(number));
  return labels;
}

std::vector<channel_id> channels_of_numbers(std::span<const std::int64_t> numbers,
                                            const std::function<channel_id(std::int64_t)>& channel_of) {
  std::unordered_map<std::int64_t, channel_id> known;
  std::vector<channel_id> ids;
  ids.reserve(numbers.size());
  for (const std::int64_t number : numbers) {
    const auto [entry, is_new] = known.try_emplace(number);
    if (is_new) entry->second = channel_of(number);
    ids.push_back(entry->second);
  }
  return ids;
}

std::vector<channel_id> channels_of_numbers(std::span<const std::int64_t> numbers, reading& into) {
  return channels_of_numbers(numbers, [&](std::int64_t number) { return into.channel_of(std::to_string(number)); });
}

void check_one_for_each(std::size_t count, std::string_view what, std::size_t spikes, const source& input) {
  if (count == spikes) return;
  input.fail(fmt::format("{} has {} for {}, so the two do not belong together; copy or export them again",
                         printable(what), counted(count, "value"), counted(spikes, "spike")));
}

std::vector<channel_id> channels_of_trains(std::span<const std::string> names, reading& into,
                                           std::span<const std::string> wells) {
  std::vector<channel_id> ids;
  std::unordered_map<std::string, std::size_t> repeats;
  for (const std::string& name : names) {
    const std::string label = name.empty() ? std::to_string(ids.size() + 1) : name;
    const std::string_view well = wells.empty() ? std::string_view() : wells[ids.size()];
    const std::size_t known = into.channel_count();
    channel_id id = into.channel_of(label, well);
    while (id < known) id = into.channel_of(fmt::format("{}#{}", label, ++repeats[label] + 1), well);
    if (into[id].label != label && repeats.size() == 1 && repeats[label] == 1) {
      into.warn(fmt::format("several trains are called {}; the next is named {}, and so on", in_quotes(label),
                            in_quotes(into[id].label)));
    }
    ids.push_back(id);
  }
  return ids;
}

void add_trains(std::vector<tick> times, std::span<const std::int64_t> lengths, std::span<const channel_id> ids,
                std::string_view what, const source& input, reading& into) {
  const auto fail = [&] {
    input.fail(fmt::format("{} does not account for the {} in the file, which is therefore damaged; export it again",
                           what, counted(times.size(), "spike")));
  };
  std::vector<channel_id> spike_ids;
  spike_ids.reserve(times.size());
  for (std::size_t train = 0; train < lengths.size(); ++train) {
    if (lengths[train] < 0 || lengths[train] > std::ssize(times) - std::ssize(spike_ids)) fail();
    spike_ids.insert(spike_ids.end(), lengths[train], ids[train]);
  }
  if (spike_ids.size() != times.size()) fail();
  into.add(std::move(times), std::move(spike_ids));
}

void add_invalid_times(std::span<const double> starts, std::span<const double> ends, std::string_view what,
                       reading& into) {
  const time_scale seconds = time_scale::of_unit(second);
  std::size_t unusable = std::max(starts.size(), ends.size());
  for (std::size_t row = 0; row < std::min(starts.size(), ends.size()); ++row) {
    const auto from = seconds(starts[row]);
    const auto to = seconds(ends[row]);
    if (!from || !to || *to < *from) continue;
    into.notes().invalid_times.push_back({*from, *to});
    --unusable;
  }
  if (unusable == 0) return;
  into.warn(fmt::format("{} has {} without a start and a later end; such time is not marked as invalid",
                        printable(what), counted(unusable, "row")));
}

}  // namespace spikemine::datasets
