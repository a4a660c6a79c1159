// The format is described in the documentation of numpy.lib.format.

#include "datasets/binary/npy.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/text.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::size_t longest_header = 1 << 20;

std::string take(byte_stream& bytes, std::size_t count, const source& input) {
  std::string taken;
  if (!bytes.append_to(taken, count)) input.fail_cut_short();
  return taken;
}

[[noreturn]] void fail_header(const source& input) {
  input.fail("this is not a NumPy array, or its header is damaged; save it again");
}

/// The header is a Python dictionary. Gives the rest of it, from the value of `key` on. The names of fields lie
/// between descr and the other keys.
std::string_view value_of(std::string_view key, std::string_view header, const source& input) {
  const std::size_t colon = header.find(':', key == "descr" ? header.find(key) : header.rfind(key));
  if (colon == std::string_view::npos) fail_header(input);
  return trim(header.substr(colon + 1));
}

std::vector<std::uint64_t> parse_shape(std::string_view text, const source& input) {
  constexpr std::size_t most_dimensions = 64;
  if (!text.starts_with('(')) fail_header(input);
  std::vector<std::uint64_t> shape;
  cell_splitter splitter(',');
  for (const std::string_view length : splitter.split(text.substr(1, text.find(')') - 1))) {
    if (std::from_chars(length.data(), length.data() + length.size(), shape.emplace_back()).ec != std::errc{})
      fail_header(input);
  }
  if (shape.size() > most_dimensions) fail_header(input);
  return shape;
}

/// `type.kind` is S for bytes, or U for 32-bit characters.
std::string decode_text(std::string_view stored, const number_type& type) {
  if (type.kind == 'S') return as_utf8(stored.substr(0, stored.find('\0')));
  return text_of_characters(stored, {'u', 4, type.big_endian});
}

/// A whole element of an array, or one part of it if the array is structured.
struct field {
  std::string name;
  /// Its `bytes` are those of the whole field.
  number_type type;
  /// Whether it is one number or one text.
  bool is_readable = false;
};

/// From a type such as '<f8', which `text` starts with, repeated `count` times.
field field_of_type(std::string_view text, std::uint64_t count, const source& input) {
  if (text.size() < 4) fail_header(input);
  number_type type{text[2], 0, text[1] == '>'};
  std::from_chars(text.data() + 3, text.data() + text.size(), type.bytes);
  const bool is_text = (type.kind == 'U' || type.kind == 'S') && type.bytes > 0 && type.bytes < longest_header;
  const bool is_readable = count == 1 && (is_text || type.make_array());
  type.bytes = saturating_product(type.bytes, saturating_product(count, type.kind == 'U' ? 4 : 1));
  return {"", type, is_readable};
}

/// From '<f8' or [('time', '<f8'), ('waveform', '<f4', (32,))]. None if fields are nested or have titles.
std::vector<field> fields_in(std::string_view text, const source& input) {
  if (!text.starts_with('[')) return {field_of_type(text, 1, input)};
  const auto skip_past = [&](char mark, std::size_t from) {
    const std::size_t at = text.find(mark, from);
    if (at == std::string_view::npos) fail_header(input);
    return std::exchange(text, trim(text.substr(at + 1))).substr(0, at);
  };
  std::vector<field> fields;
  for (text.remove_prefix(1); text.starts_with("('");) {
    const std::string_view name = skip_past('\'', 2).substr(2);
    skip_past(',', 0);
    if (!text.starts_with('\'')) return {};
    const std::string_view type = skip_past(')', 0);
    const std::size_t repeats = type.find('(');
    const bool is_repeated = repeats != std::string_view::npos;
    fields.push_back(
        field_of_type(type, is_repeated ? element_count(parse_shape(type.substr(repeats), input)) : 1, input));
    fields.back().name = as_utf8(name);
    if (is_repeated) skip_past(')', 0);
    if (text.starts_with(',')) skip_past(',', 0);
  }
  return text.starts_with(']') ? fields : std::vector<field>();
}

/// Fills a variable for each field from the `count` elements that follow in `bytes`.
void read_elements(byte_stream& bytes, std::uint64_t count, std::uint64_t size, std::span<const field> fields,
                   std::span<variable> variables, const source& input) {
  std::uint64_t width = 0;
  for (const field& each : fields) {
    if (count > 0 && each.type.bytes > size) input.fail_cut_short();
    width += each.type.bytes;
  }
  if (count == 0) return;
  if (saturating_product(count, width) > size) input.fail_cut_short();
  check_spike_count(input.name(), count);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].is_readable && fields[i].type.make_array())
      std::visit([&](auto& values) { values.reserve(count); }, variables[i].arrays[0].numbers);
  }
  const std::uint64_t per_piece = 1 + (1 << 18) / width;
  for (std::uint64_t done = 0; done < count; done += per_piece) {
    const std::string piece = take(bytes, std::min(per_piece, count - done) * width, input);
    for (std::size_t i = 0, offset = 0; i < fields.size(); offset += fields[i++].type.bytes) {
      if (!fields[i].is_readable) continue;
      const number_type& type = fields[i].type;
      stored_array& array = variables[i].arrays[0];
      const bool is_text = !type.make_array();
      const bool is_packed = !is_text && type.bytes == width;
      for (std::size_t at = offset; at < piece.size(); at += is_packed ? piece.size() : width) {
        const std::string_view stored = std::string_view(piece).substr(at, is_packed ? piece.size() : type.bytes);
        is_text ? array.texts.push_back(decode_text(stored, type)) : type.append(stored, array.numbers);
      }
    }
  }
}

}  // namespace

std::vector<variable> read_npy(const std::string& name, byte_stream& bytes, std::uint64_t size, const source& input) {
  const std::string start = take(bytes, 8, input);
  if (!start.starts_with("\x93NUMPY")) fail_header(input);
  const number_type length_type{'u', start[6] == 1 ? 2U : 4U};
  const std::size_t header_length = std::get<0>(length_type.decode(take(bytes, length_type.bytes, input)))[0];
  if (header_length > longest_header) fail_header(input);
  const std::string header = take(bytes, header_length, input);

  stored_array outline{.shape = parse_shape(value_of("shape", header, input), input),
                       .column_major = value_of("fortran_order", header, input).starts_with("True")};
  const std::vector<field> fields = fields_in(value_of("descr", header, input), input);
  const bool is_pickled = std::ranges::any_of(fields, [](const field& each) { return each.type.kind == 'O'; });
  if (is_pickled || std::ranges::none_of(fields, &field::is_readable)) {
    outline.other_type = is_pickled ? "pickled objects, which are never loaded" : "neither numbers nor text";
    return {{name, {outline}}};
  }
  std::vector<variable> variables;
  for (const field& each : fields) {
    variables.push_back({each.name.empty() ? name : name + '.' + each.name, {outline}});
    stored_array& array = variables.back().arrays[0];
    if (!each.is_readable) array.other_type = "not one number or text for each element";
    array.numbers = each.type.make_array().value_or(number_array());
  }
  read_elements(bytes, element_count(outline.shape), size, fields, variables, input);
  return variables;
}

number_array read_npy_column(const std::filesystem::path& path, reading& into) {
  source file = into.open(path);
  std::vector<variable> fields = read_npy("", file, file.size(), file);
  stored_array& array = fields[0].arrays[0];
  if (fields.size() > 1 || !is_vector(array.shape) || !holds_numbers(array))
    file.fail("this should hold one number for each spike");
  return std::move(array.numbers);
}

}  // namespace spikemine::datasets
