// Axion's .spk. A header lists the type and length of each entry, and the entries lie end to end. Most of a file is
// waveforms, so it is read once from start to end and never held.

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "datasets/binary/axion_tags.hpp"
#include "datasets/format.hpp"
#include "datasets/limits.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::string_view magic = "AxionBio";
constexpr std::size_t header_bytes = 1024;
constexpr std::size_t piece_bytes = 1 << 20;
/// The length of an entry is the low 56 bits of its slot, and all of them mean "to the end of the file".
constexpr int length_bits = 56;
constexpr std::uint64_t to_the_end = (std::uint64_t{1} << length_bits) - 1;
/// A record starts with its first sample, channel, chip and the samples from there to the spike.
constexpr std::size_t spike_fields_bytes = 14;

enum entry_type : std::uint8_t { end = 0, channel_map = 2, old_stream = 3, records = 4, tag = 6, new_stream = 7 };

struct stream {
  bool has_spikes = false;
  double hertz = 0;
  std::uint64_t record_bytes = 0;
  /// Where its records start in the file.
  std::uint64_t offset = 0;
};

stream old_stream_in(std::string_view entry) {
  axion_fields fields(entry);
  stream found{.hertz = fields.number<double>()};
  fields.bytes(36);  // a scale and two dates
  found.offset = fields.number<std::uint64_t>();
  fields.bytes(4);  // channels
  const std::uint64_t samples = fields.number<std::uint32_t>();
  const std::uint64_t record_header = fields.number<std::uint32_t>();
  found.record_bytes = record_header + 2 * samples;
  found.has_spikes = record_header >= spike_fields_bytes;  // blocks of voltages have none
  return found;
}

stream new_stream_in(std::string_view entry) {
  constexpr std::uint16_t spike_data = 1;
  axion_fields fields(entry);
  const auto major = fields.number<std::uint16_t>();
  const auto minor = fields.number<std::uint16_t>();
  const auto data_type = fields.number<std::uint16_t>();
  fields.bytes(2);  // the type of a sample
  stream found{.hertz = fields.number<double>()};
  fields.bytes(16);  // a scale, channels and sets
  const std::uint64_t samples = fields.number<std::uint32_t>();
  fields.bytes(4);
  const std::uint64_t record_header = fields.number<std::uint32_t>();
  found.record_bytes = record_header + 2 * samples;
  fields.bytes(major > 1 || minor > 0 ? 64 : 56);  // four dates, and later a duration
  fields.text();
  fields.text();
  found.offset = fields.number<std::uint64_t>();
  fields.bytes(12);                                               // a length and a checksum
  fields.bytes(2 * std::size_t{fields.number<std::uint32_t>()});  // channels
  // Field potentials are stored as spikes are, under another name.
  found.has_spikes =
      data_type == spike_data && record_header >= spike_fields_bytes && !fields.text().starts_with("LFP");
  return found;
}

class spk_reader {
 public:
  spk_reader(source& input, reading& into) : input_(input), into_(into) {}

  void read() {
    constexpr std::size_t first_slot = 34;
    constexpr std::size_t first_slots = 123;
    constexpr std::size_t later_slots = 126;
    const std::string header = take(header_bytes);
    if (!header.starts_with(magic)) input_.fail("this does not start with AxionBio, as a .spk file does");
    if (const auto major = number_at<std::uint16_t>(header, 10); major != 1) {
      input_.fail(fmt::format(
          "this Axion file is of version {}, and only version 1 is read; export its spike list as CSV in AxIS", major));
    }
    const auto first_entry = number_at<std::uint64_t>(header, 26);
    if (first_entry < header_bytes) fail_damaged("its entries start within its header");
    skip(first_entry - header_bytes);
    for (bool has_more = read_entries(header, first_slot, first_slots); has_more;) {
      const std::string next = take(header_bytes);
      if (!next.starts_with(magic)) fail_damaged("its list of entries does not go on where it should");
      has_more = read_entries(next, magic.size(), later_slots);
    }
    finish();
  }

 private:
  [[noreturn]] void fail_damaged(std::string_view how) const {
    input_.fail(fmt::format("this Axion file is damaged, as {}; copy it again", how));
  }

  /// Hands the next `length` bytes to `use`, in pieces of `piece` but for the last.
  void for_pieces(std::uint64_t length, std::size_t piece, const std::function<void(std::string_view)>& use) {
    std::string bytes;
    for (std::uint64_t left = length; left > 0; left -= bytes.size()) {
      into_.work().check_stop();
      bytes.clear();
      const bool has_ended = !input_.append_to(bytes, std::min<std::uint64_t>(left, piece));
      if (has_ended && length != to_the_end) input_.fail_cut_short();
      offset_ += bytes.size();
      use(bytes);
      if (has_ended) return;
    }
  }

  void skip(std::uint64_t length) {
    for_pieces(length, piece_bytes, [](std::string_view) {});
  }

  std::string take(std::uint64_t length) {
    std::string bytes;
    for_pieces(length, piece_bytes, [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  /// Says whether another header follows.
  bool read_entries(std::string_view header, std::size_t first_slot, std::size_t slots) {
    const std::size_t checked = first_slot + slots * sizeof(std::uint64_t);
    const auto checksum = number_at<std::uint32_t>(header, checked);
    if (checksum != 0 && checksum != crc32(0, reinterpret_cast<const Bytef*>(header.data()), checked))
      into_.warn("the checksum of the file's header is wrong, so spikes or tags may be missing; copy it again");
    for (std::size_t at = first_slot; at < checked; at += sizeof(std::uint64_t)) {
      const auto slot = number_at<std::uint64_t>(header, at);
      if (slot >> length_bits == end) return false;
      read_entry(slot >> length_bits, slot & to_the_end);
      if ((slot & to_the_end) == to_the_end) return false;
    }
    return true;
  }

  void read_entry(std::uint64_t type, std::uint64_t length) {
    if (type == channel_map) return read_channel_map(take(length));
    if (type == old_stream) return streams_.push_back(old_stream_in(take(length)));
    if (type == new_stream) return streams_.push_back(new_stream_in(take(length)));
    if (type == tag) return tags_.add(take(length));
    if (type == records) return read_records(length);
    skip(length);
  }

  void read_channel_map(std::string_view entry) {
    constexpr std::size_t row_bytes = 8;
    axion_fields fields(entry);
    fields.bytes(4);  // the type of plate
    const std::string_view rows = fields.bytes(row_bytes * fields.number<std::uint32_t>());
    if (!fields.is_whole()) fail_damaged("its map of channels is shorter than it says");
    for (std::size_t at = 0; at < rows.size(); at += row_bytes) {
      const auto byte = [&](std::size_t i) -> unsigned { return number_at<std::uint8_t>(rows, at + i); };
      const std::string well = axion_well(byte(0), byte(1));
      if (well.empty()) continue;
      electrodes_[byte(4) << 8 | byte(5)] = {.label = fmt::format("{}_{}{}", well, byte(2), byte(3)), .well = well};
    }
  }

  void read_records(std::uint64_t length) {
    if (streams_.empty()) fail_damaged("its records come before their description");
    const auto pointing = std::ranges::find(streams_, offset_, &stream::offset);
    const stream& from = pointing != streams_.end() ? *pointing : streams_.back();
    if (!from.has_spikes && !from_) has_voltages_ = true;
    if (from.has_spikes && from_) into_.warn("the file has more than one set of spikes, and only the first is read");
    if (!from.has_spikes || from_) return skip(length);
    if (from.record_bytes > piece_bytes)
      fail_damaged(fmt::format("a spike is said to take {}", format_bytes(from.record_bytes)));
    from_ = from;
    for_pieces(length, piece_bytes / from.record_bytes * from.record_bytes, [&](std::string_view piece) {
      if (piece.size() % from.record_bytes != 0) input_.fail_cut_short();
      const std::size_t needed = samples_.size() + piece.size() / from.record_bytes;
      if (needed > samples_.capacity()) check_spike_count(input_.name(), needed, samples_.size());
      for (; !piece.empty(); piece.remove_prefix(from.record_bytes)) {
        const auto first = number_at<std::int64_t>(piece, 0);
        if (first < -max_time || first > max_time) fail_damaged(fmt::format("a spike is at sample {}", first));
        samples_.push_back(first + number_at<std::int32_t>(piece, 10));
        addresses_.push_back(number_at<std::uint16_t>(piece, 8));
      }
    });
  }

  void finish() {
    const bool is_silent = !has_voltages_ && std::ranges::any_of(streams_, &stream::has_spikes);
    if (!from_ && !is_silent) {
      input_.fail(
          "this Axion file holds no spikes, as a .raw of voltages does not; run the spike detector in AxIS, and open "
          "the .spk file or the spike list that it writes");
    }
    const stream from = from_ ? *from_ : *std::ranges::find_if(streams_, &stream::has_spikes);
    into_.describe("times at each record's trigger, channels and wells in the map of channels");
    const time_scale scale = into_.sample_scale(from.hertz, "the header has no usable rate");
    std::vector<channel_id> ids = channels_of_numbers(addresses_, [&](std::int64_t address) {
      const auto found = electrodes_.find(address);
      if (found == electrodes_.end())
        fail_damaged(
            fmt::format("a spike is on channel {} of chip {}, which its map lacks", address & 0xff, address >> 8));
      return into_.channel_of(found->second.label, found->second.well);
    });
    into_.add(as_times(std::move(samples_), scale, "the list of spikes", input_, into_), std::move(ids));
    for (const auto& [address, electrode] : electrodes_) into_.add_well(electrode.well);
    tags_.read_into(into_);
  }

  source& input_;
  reading& into_;
  std::uint64_t offset_ = 0;
  /// By address: the chip in the high byte, and the channel in the low one.
  std::map<std::int64_t, channel> electrodes_;
  std::vector<stream> streams_;
  /// The stream whose spikes were read.
  std::optional<stream> from_;
  bool has_voltages_ = false;
  std::vector<std::int64_t> samples_;
  std::vector<std::int64_t> addresses_;
  axion_tags tags_;
};

bool recognises(source& input) { return input.head().starts_with(magic) && !input.is_text(); }

void read(source& input, reading& into) { spk_reader(input, into).read(); }

}  // namespace

format axion_spk_format() { return {"axion-spk", recognises, read}; }

}  // namespace spikemine::datasets
