#include "datasets/binary/hdf5_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/raw_vector.hpp"
#include "core/text.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

child_process start_server(source& input, const job& work) {
  // The longest step is to unpack one chunk or to list one group, and neither outgrows the file.
  constexpr double least_seconds = 2;
  constexpr double most_seconds = 20;
  constexpr double bytes_per_second = 5e6;
  constexpr std::uint64_t least_memory = 256 << 20;
  constexpr std::uint64_t memory_per_byte = 1000;  // as far as gzip can shrink
  const std::string path = path_for_child(input);
  const std::string_view image = path.empty() ? input.whole() : std::string_view();
  const std::uint64_t size = input.size();
  return {{.file = input.name(),
           .library = "HDF5",
           .patience_seconds = std::min(least_seconds + static_cast<double>(size) / bytes_per_second, most_seconds),
           .memory_bytes = std::max(least_memory, saturating_product(size, memory_per_byte)),
           .under_lock = hdf5::under_lock,
           .prepare = hdf5::prepare},
          [&](connection& parent) { hdf5::serve(path, image, parent); },
          work};
}

hdf5_type receive_type(connection& link) {
  const std::uint64_t content = std::min(link.receive_number(), static_cast<std::uint64_t>(hdf5_content::other));
  return {static_cast<hdf5_content>(content), link.receive_number() != 0, link.receive_number()};
}

std::string name_of(const std::string& path, const std::string& field) {
  return printable(field.empty() ? path : path + "." + field);
}

}  // namespace

bool is_hdf5(source& input) { return input.head().starts_with("\x89HDF\r\n\x1a\n"); }

hdf5_file::hdf5_file(source& input, const job& work)
    : input_(input), size_(input.size()), child_(start_server(input, work)) {
  check_status("this HDF5 file");
}

connection& hdf5_file::send(hdf5_request request, const std::string& path) const {
  connection& link = child_.link();
  link.send_number(static_cast<std::uint64_t>(request));
  link.send_text(path);
  return link;
}

void hdf5_file::check_status(std::string_view name) const {
  const std::uint64_t status = child_.link().receive_number();
  if (status == static_cast<std::uint64_t>(hdf5_status::done)) return;
  if (status != static_cast<std::uint64_t>(hdf5_status::failed)) child_.fail_garbled();
  input_.fail(printable(fmt::format("{} {}", name, child_.link().receive_text())));
}

bool hdf5_file::has(const std::string& path) const {
  connection& link = send(hdf5_request::exists, path);
  check_status(path);
  return link.receive_number() != 0;
}

std::vector<std::string> hdf5_file::children(const std::string& group) const {
  std::vector<std::string> paths;
  if (!has(group)) return paths;
  connection& link = send(hdf5_request::children, group);
  check_status(group);
  for (std::uint64_t left = link.receive_number(); left > 0; --left) paths.push_back(link.receive_text());
  std::ranges::sort(paths, natural_less);
  for (std::string& path : paths) path.insert(0, group == "/" ? group : group + '/');
  return paths;
}

const hdf5_object& hdf5_file::describe(const std::string& path) const {
  if (path == described_path_) return described_;
  connection& link = send(hdf5_request::describe, path);
  check_status(path);
  hdf5_object object{.type = receive_type(link), .shape = link.receive_numbers()};
  for (std::uint64_t left = link.receive_number(); left > 0; --left) {
    const std::string name = link.receive_text();
    object.fields[name] = receive_type(link);
  }
  for (std::uint64_t left = link.receive_number(); left > 0; --left) {
    const std::string name = link.receive_text();
    object.attributes[name] = link.receive_text();
  }
  described_path_ = path;
  described_ = std::move(object);
  return described_;
}

bool hdf5_file::has_field(const std::string& path, const std::string& field) const {
  return describe(path).fields.contains(field);
}

bool hdf5_file::has_attribute(const std::string& path, const std::string& name) const {
  return describe(path).attributes.contains(name);
}

std::string hdf5_file::text_attribute(const std::string& path, const std::string& name) const {
  return has_attribute(path, name) ? as_utf8(trim(describe(path).attributes.at(name))) : "";
}

hdf5_type hdf5_file::type_of(const std::string& path, const std::string& field) const {
  if (field.empty()) return describe(path).type;
  if (!has_field(path, field))
    input_.fail(fmt::format("{} is missing or damaged; copy or export the file again", name_of(path, field)));
  return describe(path).fields.at(field);
}

std::size_t hdf5_file::start_reading(const std::string& path, const std::string& field, hdf5_form form) const {
  const std::uint64_t count = element_count(shape(path));
  if (count == 0) return 0;
  check_spike_count(input_.name(), count);
  const std::uint64_t width = std::max<std::uint64_t>(type_of(path, field).bytes, sizeof(double));
  check_expansion(input_.name(), size_, saturating_product(count, width));
  connection& link = send(hdf5_request::read, path);
  link.send_text(field);
  link.send_number(static_cast<std::uint64_t>(form));
  check_status(name_of(path, field));
  return count;
}

std::size_t hdf5_file::next_piece(const std::string& path, std::size_t left) const {
  check_status(path);
  const std::uint64_t count = child_.link().receive_number();
  if (count == 0 || count > left) child_.fail_garbled();
  return count;
}

template <class Number>
std::vector<Number> hdf5_file::read(const std::string& path, const std::string& field, hdf5_form form) const {
  std::vector<Number> numbers = large_vector<Number>(start_reading(path, field, form));
  for (std::span<Number> left = numbers; !left.empty();) {
    const std::size_t count = next_piece(path, left.size());
    child_.link().receive_bytes({reinterpret_cast<char*>(left.data()), count * sizeof(Number)});
    left = left.subspan(count);
  }
  return numbers;
}

number_array hdf5_file::numbers(const std::string& path, const std::string& field) const {
  const hdf5_type type = type_of(path, field);
  if (type.content != hdf5_content::numbers)
    input_.fail(fmt::format("{} does not hold numbers; copy or export the file again", name_of(path, field)));
  if (!type.is_real) return read<std::int64_t>(path, field, hdf5_form::int64);
  if (type.bytes <= sizeof(float)) return read<float>(path, field, hdf5_form::float32);
  return read<double>(path, field, hdf5_form::float64);
}

std::vector<std::int64_t> hdf5_file::integers(const std::string& path, const std::string& field) const {
  return as_integers(numbers(path, field), name_of(path, field), input_);
}

std::optional<double> hdf5_file::first_number(const std::string& path) const {
  if (!has(path)) return std::nullopt;
  const std::vector<double> values = as_reals(numbers(path));
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::optional<std::int64_t> hdf5_file::integer_at(const std::string& path,
                                                  const std::vector<std::uint64_t>& index) const {
  connection& link = send(hdf5_request::read_one, path);
  link.send_numbers(index);
  if (link.receive_number() == static_cast<std::uint64_t>(hdf5_status::done)) return link.receive_number();
  link.receive_text();
  return std::nullopt;
}

std::vector<std::string> hdf5_file::texts(const std::string& path, const std::string& field) const {
  std::vector<std::string> texts;
  if (type_of(path, field).content != hdf5_content::text) {
    if (element_count(shape(path)) == 0) return texts;
    std::visit(
        [&](const auto& values) {
          for (const auto value : values) texts.push_back(fmt::format("{}", value));
        },
        numbers(path, field));
    return texts;
  }
  std::uint64_t bytes = 0;  // many texts may point to the same long one
  for (const std::size_t count = start_reading(path, field, hdf5_form::text); texts.size() < count;) {
    for (std::size_t left = next_piece(path, count - texts.size()); left > 0; --left) {
      texts.push_back(as_utf8(trim(child_.link().receive_text())));
      bytes += texts.back().size();
      check_expansion(input_.name(), size_, bytes);
    }
  }
  return texts;
}

std::vector<std::string> hdf5_file::references(const std::string& path) const {
  // Asked for a reference's path, the library searches the whole file each time. So all are noted in one visit.
  if (paths_by_address_.empty()) {
    constexpr std::uint64_t least_link_bytes = 8;
    connection& link = send(hdf5_request::addresses, "/");
    check_status("/");
    std::uint64_t links = 0;
    for (std::string name = link.receive_text(); !name.empty(); name = link.receive_text()) {
      if (++links > size_ / least_link_bytes) child_.fail_garbled();  // it goes round in circles
      paths_by_address_.emplace(link.receive_number(), '/' + name);
    }
  }
  std::vector<std::string> paths;
  for (const std::uint64_t address : read<std::uint64_t>(path, {}, hdf5_form::reference)) {
    const auto found = paths_by_address_.find(address);
    paths.push_back(found != paths_by_address_.end() ? found->second : "");
  }
  return paths;
}

}  // namespace spikemine::datasets
