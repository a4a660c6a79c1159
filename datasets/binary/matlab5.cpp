// MATLAB files of versions 5 to 7. matio reads them in a child process, which sends each variable as a tree.

#include <fmt/core.h>
#include <matio.h>

#include <algorithm>
#include <bit>
#include <memory>

#include <spikemine/error.hpp>

#include "core/child_process.hpp"
#include "core/text.hpp"
#include "datasets/binary/container.hpp"
#include "datasets/binary/hdf5_server.hpp"
#include "datasets/binary/matlab_check.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

constexpr bool native_big_endian = std::endian::native == std::endian::big;

/// What the child sends next. After `outline`, the parent says whether it wants the variable.
enum class matio_message : std::uint8_t { end, failure, outline, passed_over, absent, cell, structure, leaf };

void send_message(matio_message message, connection& parent) {
  parent.send_number(static_cast<std::uint64_t>(message));
}

/// matio reports most faults only to its log, and goes on.
std::string& logged_failure() {
  static std::string text;
  return text;
}

/// 'i', 'u' or 'f' as in `number_type`, 'c' for characters, and otherwise 0.
char kind_of(const matvar_t& array) {
  if (array.class_type == MAT_C_CHAR) return 'c';
  if (array.isComplex != 0 || array.isLogical != 0 || array.class_type < MAT_C_DOUBLE ||
      array.class_type > MAT_C_UINT64)
    return 0;
  if (array.class_type <= MAT_C_SINGLE) return 'f';
  return (array.class_type - MAT_C_INT8) % 2 == 0 ? 'i' : 'u';
}

std::vector<std::uint64_t> shape_of(const matvar_t& array) {
  if (array.dims == nullptr || array.rank <= 0) return {0};
  return {array.dims, array.dims + array.rank};
}

/// What a cell or a struct holds: for each element in turn, its fields.
std::span<matvar_t* const> children_of(const matvar_t& array) {
  if ((array.class_type != MAT_C_CELL && array.class_type != MAT_C_STRUCT) || array.data == nullptr) return {};
  return {static_cast<matvar_t* const*>(array.data), array.nbytes / sizeof(matvar_t*)};
}

std::uint64_t bytes_in(const matvar_t& array) {
  std::uint64_t bytes = array.nbytes;
  for (const matvar_t* child : children_of(array)) bytes += child != nullptr ? bytes_in(*child) : 0;
  return bytes;
}

void send_tree(matvar_t* array, connection& parent) {
  if (array == nullptr) return send_message(matio_message::absent, parent);
  matio_message node = matio_message::leaf;
  if (array->class_type == MAT_C_CELL) node = matio_message::cell;
  if (array->class_type == MAT_C_STRUCT) node = matio_message::structure;
  send_message(node, parent);
  parent.send_numbers(shape_of(*array));
  if (node == matio_message::leaf) {
    const char kind = kind_of(*array);
    parent.send_number(kind);
    parent.send_number(kind == 'c' ? array->data_size : Mat_SizeOfClass(array->class_type));
    const bool has_data = kind != 0 && array->data != nullptr;
    return parent.send_text({static_cast<const char*>(array->data), has_data ? array->nbytes : 0});
  }
  const std::size_t fields = node == matio_message::structure ? Mat_VarGetNumberOfFields(array) : 0;
  parent.send_number(fields);
  for (std::size_t i = 0; i < fields; ++i) {
    const char* name = Mat_VarGetStructFieldnames(array)[i];
    parent.send_text(name != nullptr ? name : "");
  }
  parent.send_number(children_of(*array).size());
  for (matvar_t* child : children_of(*array)) send_tree(child, parent);
}

/// False if the file is damaged.
bool send_variables(mat_t* file, connection& parent) {
  using matvar_owner = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;
  while (const matvar_owner found{Mat_VarReadNextInfo(file), Mat_VarFree}) {
    if (found->name == nullptr || found->class_type == MAT_C_OPAQUE || found->class_type == MAT_C_FUNCTION) {
      send_message(matio_message::passed_over, parent);
      continue;
    }
    const std::uint64_t bytes = bytes_in(*found);
    send_message(matio_message::outline, parent);
    parent.send_text(found->name);
    parent.send_number(bytes);
    if (parent.receive_number() == 0) continue;
    if ((Mat_VarReadDataAll(file, found.get()) != 0 && bytes > 0) || !logged_failure().empty()) return false;
    send_tree(found.get(), parent);
    parent.flush();
  }
  return logged_failure().empty();
}

/// This also sets HDF5's handler, and so takes that library's lock, whatever the version of the file.
void start_log() {
  Mat_LogInitFunc("", [](int level, auto* text) {
    if (level <= MATIO_LOG_LEVEL_CRITICAL && logged_failure().empty()) logged_failure() = text;
  });
}

void serve_matlab(const std::string& path, connection& parent) {
  mat_t* file = Mat_Open(path.c_str(), MAT_ACC_RDONLY);  // it is closed when the child ends
  const bool is_sound = file != nullptr && send_variables(file, parent);
  send_message(is_sound ? matio_message::end : matio_message::failure, parent);
  parent.send_text(logged_failure());
}

/// The parent's side.
class matio_receiver {
 public:
  matio_receiver(child_process& child, const source& input) : child_(child), link_(child.link()), input_(input) {}

  matio_message next_message() {
    const auto next = static_cast<matio_message>(link_.receive_number());
    if (next != matio_message::failure) return next;
    const std::string cause = printable(link_.receive_text());
    input_.fail(fmt::format("this MATLAB file is damaged{}; save it again", cause.empty() ? "" : " (" + cause + ")"));
  }

  void receive_tree(const array_place& place, int depth, variable_collector& found) {
    check_nesting(input_.name(), depth);
    const matio_message node = next_message();
    if (node == matio_message::absent) return;
    if (node != matio_message::cell && node != matio_message::structure && node != matio_message::leaf)
      child_.fail_garbled();
    const std::vector<std::uint64_t> shape = link_.receive_numbers();
    if (node == matio_message::leaf) return found.add(receive_leaf(shape), place);
    std::vector<std::string> fields;
    for (std::uint64_t left = link_.receive_number(); left > 0; --left) fields.push_back(as_utf8(link_.receive_text()));
    const std::uint64_t children = link_.receive_number();
    const std::size_t each = std::max<std::size_t>(fields.size(), 1);
    for (std::uint64_t i = 0; i < children; ++i) {
      const array_place element =
          node == matio_message::cell || children > each ? place.element(i / each, shape) : place;
      receive_tree(fields.empty() ? element : element.field(fields[i % each]), depth + 1, found);
    }
  }

 private:
  stored_array receive_leaf(const std::vector<std::uint64_t>& shape) {
    const number_type type{static_cast<char>(link_.receive_number()), link_.receive_number(), native_big_endian};
    const std::string bytes = link_.receive_text();
    stored_array array{.shape = shape, .column_major = true};
    const std::uint64_t count = element_count(shape);
    if (count == 0) return array;
    if (type.kind == 'c') {
      return matlab_text(type.bytes == 2 ? text_of_characters(bytes, {'u', 2, native_big_endian}, ' ') : as_utf8(bytes),
                         shape);
    }
    if (type.make_array() && bytes.size() == saturating_product(count, type.bytes)) {
      array.numbers = type.decode(bytes);
    } else {
      array.other_type = "neither numbers nor text";
    }
    return array;
  }

  child_process& child_;
  connection& link_;
  const source& input_;
};

/// What stands for a variable that is not to be read; nothing for one that is.
std::optional<stored_array> stand_in_for(const std::string& name, std::uint64_t bytes, source& input,
                                         const reading& into) {
  if (!is_worth_reading(name, bytes, into)) return stored_array{.other_type = "not read"};
  try {
    check_expansion(input.name(), input.size(), bytes);
  } catch (const limit_error&) {
    return array_past_limit();
  }
  return std::nullopt;
}

}  // namespace

bool is_matlab5(source& input) {
  const std::string_view head = input.head();
  const std::string_view byte_order = head.size() < 128 ? "" : head.substr(126, 2);
  return head.starts_with("MATLAB") &&
         (byte_order == "IM" || byte_order == "MI" || !input.is_text() || input.plain_name().extension() == ".mat");
}

std::vector<variable> load_matlab5(source& input, reading& into) {
  input.require_plain_file();
  const std::string path = path_for_child(input);
  if (path.empty()) input.fail("this format must be read from a file that has a name; save it first");
  const matlab_sizes sizes = check_matlab_file(input, into.work());
  // matio reads a variable in one call, and is slowest and largest on many small cells.
  constexpr double least_seconds = 2;
  constexpr double bytes_per_second = 1e6;
  constexpr std::uint64_t least_memory = 256 << 20;
  constexpr std::uint64_t memory_per_byte = 64;
  child_process child(
      {.file = input.name(),
       .library = "matio",
       .patience_seconds = least_seconds + static_cast<double>(sizes.unpacked) / bytes_per_second,
       .memory_bytes = least_memory + memory_per_byte * sizes.unpacked,
       .under_lock = hdf5::under_lock,
       .prepare = start_log},
      [&](connection& parent) { serve_matlab(path, parent); }, into.work());
  matio_receiver from(child, input);
  variable_collector found;
  for (std::size_t place = 0;; ++place) {
    const matio_message next = from.next_message();
    if (next == matio_message::end) return std::move(found).release();
    if (next == matio_message::passed_over) continue;
    if (next != matio_message::outline) child.fail_garbled();
    const std::string name = as_utf8(child.link().receive_text());
    const std::uint64_t bytes = child.link().receive_number();
    const std::optional<stored_array> stand_in =
        sizes.too_large.contains(place) ? sizes.too_large.at(place) : stand_in_for(name, bytes, input, into);
    child.link().send_number(stand_in ? 0 : 1);
    if (stand_in) {
      found.add(*stand_in, {name});
    } else {
      from.receive_tree({name}, 0, found);
    }
  }
}

}  // namespace spikemine::datasets
