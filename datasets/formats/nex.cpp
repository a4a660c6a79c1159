// NeuroExplorer's binary .nex and .nex5: a header, a record for each variable, then their data. All is little-endian.

#include <fmt/core.h>

#include "core/text.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/format.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

enum variable_type : std::uint32_t { neuron, event, interval, waveform, population_vector, continuous, marker };

/// What the record of a variable says of its data.
struct record {
  std::uint32_t type = neuron;
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
  /// The samples of each waveform, or of the whole of a continuous signal.
  std::uint64_t points = 0;
  std::size_t tick_bytes = 4;

  /// At least this many bytes belong to it, so a file that ends sooner was cut short.
  std::uint64_t data_bytes() const {
    constexpr std::uint64_t endless = std::uint64_t{1} << 60;
    const auto product = [&](std::uint64_t a, std::uint64_t b) { return std::min(saturating_product(a, b), endless); };
    const std::uint64_t ticks = product(count, tick_bytes);
    if (type == interval) return 2 * ticks;
    if (type == population_vector) return product(count, 8);
    if (type == waveform) return ticks + product(count, product(points, 2));
    if (type == continuous) return ticks + product(count, 4) + product(points, 2);
    return ticks;
  }
};

struct layout {
  std::string_view magic;
  std::string_view ending;
  std::uint64_t header_bytes;
  std::uint64_t record_bytes;
  record (*parse)(std::string_view bytes);
};

record nex_record(std::string_view bytes) {
  const auto word = [&](std::size_t offset) { return number_at<std::uint32_t>(bytes, offset); };
  return {.type = word(0), .offset = word(72), .count = word(76), .points = word(128) & 0x3fffffff};
}

record nex5_record(std::string_view bytes) {
  return {.type = number_at<std::uint32_t>(bytes, 0),
          .offset = number_at<std::uint64_t>(bytes, 72),
          .count = number_at<std::uint64_t>(bytes, 80),
          .points = number_at<std::uint64_t>(bytes, 152),
          .tick_bytes = number_at<std::uint32_t>(bytes, 88) == 1 ? 8U : 4U};
}

constexpr layout nex{"NEX1", ".nex", 544, 208, nex_record};
constexpr layout nex5{"NEX5", ".nex5", 356, 244, nex5_record};

template <const layout& Layout>
bool recognises(source& input) {
  return input.head().starts_with(Layout.magic);
}

/// The package nex5file allows intervals too few bytes where ticks have 64 bits, and all that follows is out of place.
bool starts_within(const record& one, const record& before) {
  return before.tick_bytes == 8 && one.count > 0 && one.offset >= before.offset &&
         one.offset - before.offset < before.data_bytes();
}

void read_layout(const layout& kind, source& input, reading& into) {
  if (!input.head().starts_with(kind.magic))
    input.fail(fmt::format("this does not start with {}, as a {} file does", kind.magic, kind.ending));
  const std::string_view file = input.whole();
  if (file.size() < kind.header_bytes) input.fail_cut_short();
  const std::uint64_t variables = number_at<std::uint32_t>(file, 280);
  if (kind.header_bytes + variables * kind.record_bytes > file.size()) input.fail_cut_short();
  const time_scale scale = into.sample_scale(number_at<double>(file, 264), "the header has no usable rate");

  std::vector<std::string> names;
  std::vector<record> trains;
  std::uint64_t claimed = 0;
  record before;
  bool is_out_of_place = false;
  for (std::uint64_t i = 0; i < variables; ++i) {
    const std::string_view stored = file.substr(kind.header_bytes + i * kind.record_bytes, kind.record_bytes);
    const record found = kind.parse(stored);
    const std::uint64_t bytes = found.data_bytes();
    claimed += bytes;
    if (bytes > 0 && (claimed > file.size() || found.offset > file.size() - bytes)) input.fail_cut_short();
    is_out_of_place = is_out_of_place || starts_within(found, before);
    if (found.count > 0) before = found;
    if (found.type != neuron) continue;
    if (is_out_of_place) {
      input.fail(
          "its variables overlap, as when the Python package nex5file saves intervals in a long recording; save it "
          "again without the intervals, or with them last");
    }
    const std::string_view name = stored.substr(8, 64);
    names.push_back(as_utf8(trim(name.substr(0, name.find('\0')))));
    trains.push_back(found);
  }
  if (names.empty() && variables > 0)
    input.fail("none of its variables is a neuron; make neurons of the waveforms or events in NeuroExplorer");
  into.describe(fmt::format("{} among {}", counted(names.size(), "neuron"), counted(variables, "variable")));
  const std::vector<channel_id> ids = channels_of_trains(names, into);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (trains[i].count == 0) continue;
    const std::string_view ticks = file.substr(trains[i].offset, trains[i].data_bytes());
    into.add(as_times(number_type{'i', trains[i].tick_bytes}.decode(ticks), scale, in_quotes(names[i]), input, into),
             ids[i]);
  }
}

template <const layout& Layout>
void read(source& input, reading& into) {
  read_layout(Layout, input, into);
}

}  // namespace

format nex_format() { return {"nex", recognises<nex>, read<nex>}; }

format nex5_format() { return {"nex5", recognises<nex5>, read<nex5>}; }

}  // namespace spikemine::datasets
