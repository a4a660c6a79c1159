// Reads a dataset in the child, a slab at a time: that bounds its memory, and each slab is a sign of life.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/arithmetic.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/binary/hdf5_library.hpp"

namespace spikemine::datasets::hdf5 {
namespace {

/// Small enough for a socket's buffer and the processor's cache.
constexpr std::uint64_t slab_bytes = 128 << 10;

/// Empty unless the dataset is stored in chunks.
std::vector<hsize_t> chunk_shape(hid_t dataset, std::size_t rank) {
  const handle storage = H5Dget_create_plist(dataset);
  if (H5Pget_layout(storage) != H5D_CHUNKED) return {};
  std::vector<hsize_t> chunk(rank);
  H5Pget_chunk(storage, static_cast<int>(rank), chunk.data());
  std::ranges::replace(chunk, 0, 1);
  return chunk;
}

bool is_filled(hid_t dataset, std::vector<std::uint64_t> shape, const std::vector<hsize_t>& chunk) {
  if (chunk.empty()) return H5Dget_storage_size(dataset) > 0;
  for (std::size_t i = 0; i < shape.size(); ++i) shape[i] = divide_up(shape[i], chunk[i]);
  hsize_t written = 0;
  return H5Dget_num_chunks(dataset, handle(H5Dget_space(dataset)), &written) >= 0 && written >= element_count(shape);
}

[[noreturn]] void fail_unreadable(hid_t dataset) {
  const std::string cause = last_failure();
  const handle storage = H5Dget_create_plist(dataset);
  for (int i = 0; i < H5Pget_nfilters(storage); ++i) {
    std::array<char, 32> name{};
    std::size_t values = 0;
    const H5Z_filter_t filter =
        H5Pget_filter2(storage, i, nullptr, &values, nullptr, name.size(), name.data(), nullptr);
    if (filter < 0 || H5Zfilter_avail(filter) > 0) continue;
    const std::string_view title = name.data();
    throw fault(fmt::format(
        "is packed with the HDF5 filter {} ({}), which spikemine lacks; save it again with gzip or without compression",
        filter, title.empty() ? "unnamed" : title.substr(0, title.find_first_of(";:"))));
  }
  fail_damaged(fmt::format("cannot be read ({})", cause));
}

/// A box within a dataset, or within one field of it.
struct slab {
  hid_t dataset;
  std::string field;
  std::vector<hsize_t> start;
  std::vector<hsize_t> lengths;

  std::uint64_t count() const { return element_count(std::vector<std::uint64_t>(lengths.begin(), lengths.end())); }

  void read(hid_t in_memory, void* buffer) const {
    const handle one_field = H5Tcreate(H5T_COMPOUND, H5Tget_size(in_memory));
    if (!field.empty()) H5Tinsert(one_field, field.c_str(), 0, in_memory);
    const handle from = H5Dget_space(dataset);
    if (!start.empty()) H5Sselect_hyperslab(from, H5S_SELECT_SET, start.data(), nullptr, lengths.data(), nullptr);
    const handle to = H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr);
    if (H5Dread(dataset, field.empty() ? in_memory : hid_t{one_field}, to, from, H5P_DEFAULT, buffer) < 0)
      fail_unreadable(dataset);
  }
};

hid_t type_in_memory(hdf5_form form) {
  if (form == hdf5_form::int64) return H5T_NATIVE_INT64;
  if (form == hdf5_form::float64) return H5T_NATIVE_DOUBLE;
  return form == hdf5_form::float32 ? H5T_NATIVE_FLOAT : H5T_STD_REF_OBJ;
}

void send_texts(const slab& part, hid_t type, connection& parent) {
  const auto texts = read_texts(type, part.count(), [&](hid_t in_memory, void* to) { part.read(in_memory, to); });
  send_status(hdf5_status::done, parent);
  parent.send_number(texts.size());
  for (const std::string& text : texts) parent.send_text(text);
}

void send_numbers(const slab& part, hid_t in_memory, std::string& buffer, connection& parent) {
  buffer.resize(part.count() * H5Tget_size(in_memory));
  part.read(in_memory, buffer.data());
  send_status(hdf5_status::done, parent);
  parent.send_number(part.count());
  parent.send_bytes(buffer);
}

}  // namespace

void fail_damaged(std::string_view how) { throw fault(fmt::format("{}; copy or export the file again", how)); }

std::string last_failure() {
  std::string cause;
  const auto note = [](unsigned depth, const H5E_error2_t* failure, void* text) -> herr_t {
    if (depth == 0 && failure->desc != nullptr) *static_cast<std::string*>(text) = failure->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &cause);
  return cause.substr(0, cause.find_first_of(":,"));
}

hid_t open_object(hid_t file, const std::string& path) {
  const hid_t object = H5Oopen(file, path.c_str(), H5P_DEFAULT);
  if (object >= 0) return object;
  const std::string cause = last_failure();
  if (cause.find("version number for") == std::string::npos) fail_damaged("is missing or damaged");
  throw fault(fmt::format(
      "is damaged, or was written by a newer HDF5 than version {}.{}, which reads it here ({}); save the file "
      "again in an older format, as h5py does without libver='latest'",
      H5_VERS_MAJOR, H5_VERS_MINOR, cause));
}

std::vector<std::uint64_t> shape_of(hid_t dataset) {
  const handle space = H5Dget_space(dataset);
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  std::vector<hsize_t> lengths(H5S_MAX_RANK);
  const int rank = H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
  if (rank < 0) fail_damaged("is damaged");
  return {lengths.begin(), lengths.begin() + rank};
}

std::vector<std::string> read_texts(hid_t type, std::size_t count, const std::function<void(hid_t, void*)>& read) {
  std::vector<std::string> texts;
  if (H5Tis_variable_str(type) > 0) {
    const handle in_memory = H5Tget_native_type(type, H5T_DIR_DEFAULT);
    std::vector<char*> pointers(count);
    read(in_memory, static_cast<void*>(pointers.data()));
    for (char* text : pointers) {
      texts.emplace_back(text != nullptr ? text : "");
      H5free_memory(text);
    }
    return texts;
  }
  const std::size_t width = H5Tget_size(type);
  std::string bytes(count * width, '\0');
  read(type, bytes.data());
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text = std::string_view(bytes).substr(i * width, width);
    texts.emplace_back(text.substr(0, text.find('\0')));
  }
  return texts;
}

void send_dataset(hid_t dataset, const std::string& field, hdf5_form form, connection& parent) {
  const std::vector<std::uint64_t> shape = shape_of(dataset);
  const std::vector<hsize_t> chunk = chunk_shape(dataset, shape.size());
  // The library would make up zeros for a dataset whose writer stopped before filling it.
  if (!is_filled(dataset, shape, chunk)) fail_damaged("was never written in full");
  const handle stored = H5Dget_type(dataset);
  const handle type =
      field.empty() ? H5Tcopy(stored) : H5Tget_member_type(stored, H5Tget_member_index(stored, field.c_str()));
  send_status(hdf5_status::done, parent);

  slab part{dataset, field, std::vector<hsize_t>(shape.size()), {shape.begin(), shape.end()}};
  std::string buffer;
  const auto send_part = [&] {
    if (form == hdf5_form::text) return send_texts(part, type, parent);
    send_numbers(part, type_in_memory(form), buffer, parent);
  };
  const std::uint64_t width = std::max<std::uint64_t>(H5Tget_size(type), sizeof(double));
  if (part.count() <= std::max<std::uint64_t>(slab_bytes / width, 1)) return send_part();

  parent.flush();  // so that the parent makes room while the first chunk is unpacked
  const std::size_t axis = std::ranges::find_if(shape, [](std::uint64_t length) { return length > 1; }) - shape.begin();
  std::uint64_t rows = std::max<std::uint64_t>(slab_bytes / width / (part.count() / shape[axis]), 1);
  // The library keeps one chunk unpacked, which is enough only for a vector.
  if (!chunk.empty() && !is_vector(shape)) rows = round_up(rows, chunk[axis]);
  for (; part.start[axis] < shape[axis]; part.start[axis] += rows) {
    part.lengths[axis] = std::min<std::uint64_t>(rows, shape[axis] - part.start[axis]);
    send_part();
  }
}

void send_element(hid_t dataset, const std::vector<std::uint64_t>& index, connection& parent) {
  if (index.size() != shape_of(dataset).size() || H5Dget_storage_size(dataset) == 0)
    fail_damaged("has no such element");
  std::int64_t number = 0;
  slab{dataset, "", {index.begin(), index.end()}, std::vector<hsize_t>(index.size(), 1)}.read(H5T_NATIVE_INT64,
                                                                                              &number);
  send_status(hdf5_status::done, parent);
  parent.send_number(number);
}

}  // namespace spikemine::datasets::hdf5
