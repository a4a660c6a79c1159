// Version 5 is a header of 128 bytes and then elements, each a type, a length and data; see "MAT-File Format".

#include "datasets/binary/matlab_check.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>

#include "core/arithmetic.hpp"
#include "datasets/limits.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::size_t header_bytes = 128;
constexpr std::uint64_t matrix_type = 14;
constexpr std::uint64_t compressed_type = 15;

enum array_class { cell = 1, structure = 2, object = 3, sparse = 5, last_numeric = 15 };

struct element {
  std::uint64_t type;
  std::string_view data;
};

class checker {
 public:
  checker(const source& input, bool big_endian) : input_(input), word_{'u', 4, big_endian} {}

  matlab_sizes check_elements(std::string_view bytes, const job& work) {
    const std::uint64_t size = bytes.size();
    std::map<std::size_t, stored_array> too_large;
    for (std::size_t place = 0; !bytes.empty(); ++place) {
      work.check_stop();
      const element top = take(bytes);
      if (top.type != compressed_type) {
        check_matrix(top, 0);
        continue;
      }
      // What is packed is one matrix: a tag that says how long it is, a tag for its flags, and those.
      std::string unpacked(20, '\0');
      unpack(top.data, unpacked);
      const std::vector<std::int64_t> start = words(unpacked);
      if (start.size() < 2) fail_damaged();
      const std::size_t length = 8 + start[1];
      try {
        check_expansion(input_.name(), packed_ + top.data.size(), unpacked_ + length);
      } catch (const limit_error&) {
        // To step over a cell or a struct, matio would unpack it.
        if (start.size() < 5 || (start[4] & 0xff) <= sparse || (start[4] & 0xff) > last_numeric) throw;
        too_large[place] = array_past_limit();
        continue;
      }
      packed_ += top.data.size();
      unpacked_ += length;
      unpacked.resize(round_up(length, 8U));
      if (unpack(top.data, unpacked) != Z_OK) fail_damaged();
      std::string_view rest = unpacked;
      check_matrix(take(rest), 0);
    }
    return {size + unpacked_, std::move(too_large)};
  }

 private:
  std::vector<std::int64_t> words(std::string_view bytes) const { return std::get<0>(word_.decode(bytes)); }

  [[noreturn]] void fail_damaged() const { input_.fail("this MATLAB file is damaged; save it again"); }

  element take(std::string_view& bytes) const {
    if (bytes.size() < 8) input_.fail_cut_short();
    const std::vector<std::int64_t> tag = words(bytes.substr(0, 8));
    const bool is_small = tag[0] >> 16 != 0;  // up to 4 bytes of data share the tag
    const std::uint64_t type = tag[0] & 0xffff;
    const std::size_t length = is_small ? 0 : tag[1];
    if (length > bytes.size() - 8) input_.fail_cut_short();
    const element taken{type,
                        is_small ? bytes.substr(4, std::min<std::size_t>(tag[0] >> 16, 4)) : bytes.substr(8, length)};
    bytes.remove_prefix(std::min(8 + (type == compressed_type ? length : round_up(length, 8U)), bytes.size()));
    return taken;
  }

  /// Unpacks no more than `bytes` has room for, and gives zlib's status.
  static int unpack(std::string_view packed, std::string& bytes) {
    uLongf length = bytes.size();
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    bytes.resize(length);
    return status;
  }

  /// A matrix is its flags, dimensions and name, and then its numbers or a matrix for each cell or field.
  void check_matrix(const element& matrix, int depth) const {
    if (matrix.type == 0) {
      input_.fail(
          "this MATLAB file has zeros where an array should start, as when copying or saving it was cut short; copy or "
          "save it again");
    }
    if (matrix.type != matrix_type) fail_damaged();
    std::string_view bytes = matrix.data;
    if (bytes.empty()) return;
    check_nesting(input_.name(), depth);
    const std::vector<std::int64_t> flags = words(take(bytes).data);
    if (flags.empty()) fail_damaged();
    const std::int64_t kind = flags[0] & 0xff;
    if (kind == object || kind == sparse || kind > last_numeric) return;  // never read as spikes
    const std::vector<std::int64_t> shape = words(take(bytes).data);
    const std::uint64_t count = element_count(std::vector<std::uint64_t>(shape.begin(), shape.end()));
    take(bytes);
    if (kind != cell && kind != structure) {
      if (count > 0 && count > values_in(take(bytes))) input_.fail_cut_short();
      return;
    }
    std::uint64_t fields = 1;
    if (kind == structure) {
      const std::vector<std::int64_t> name_length = words(take(bytes).data);
      const std::size_t all_names = take(bytes).data.size();
      fields = name_length.empty() || name_length[0] == 0 ? 0 : all_names / name_length[0];
    }
    for (std::uint64_t left = saturating_product(count, fields); left > 0; --left) check_matrix(take(bytes), depth + 1);
  }

  static std::uint64_t values_in(const element& numbers) {
    constexpr std::array<std::size_t, 14> widths{1, 1, 1, 2, 2, 4, 4, 4, 1, 8, 1, 1, 8, 8};  // by type
    return numbers.data.size() / (numbers.type < widths.size() ? widths[numbers.type] : 1);
  }

  const source& input_;
  number_type word_;
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
};

}  // namespace

matlab_sizes check_matlab_file(source& input, const job& work) {
  if (input.size() < header_bytes) input.fail_cut_short();
  const bool big_endian = input.head()[126] == 'M';
  if (input.head()[big_endian ? 124 : 125] != 1)
    input.fail("this MATLAB file is damaged or was cut short; copy it again");
  source copy(input.path());  // so that its bytes are not held while matio reads
  return checker(input, big_endian).check_elements(copy.whole().substr(header_bytes), work);
}

}  // namespace spikemine::datasets
