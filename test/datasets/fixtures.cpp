#include "test/datasets/fixtures.hpp"

#include <bzlib.h>
#include <fmt/core.h>
#include <hdf5.h>
#include <minizip/zip.h>
#include <zlib.h>

#include <algorithm>
#include <bit>

#include "core/time_text.hpp"

namespace spikemine::test {

std::string opened::listing() const {
  std::string text;
  for (std::size_t i = 0; i < spikes.size(); ++i) {
    text += fmt::format("{}{}@{}", i > 0 ? " " : "", spikes.channels()[spikes.channel_ids()[i]].label,
                        format_time(spikes.times()[i], second));
  }
  return text;
}

std::string opened::labels() const {
  std::string text;
  for (const channel& each : spikes.channels()) {
    text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", each.well, each.well.empty() ? "" : "/", each.label);
  }
  return text;
}

opened open_path(const std::string& path, const read_options& options, unsigned threads) {
  std::string warnings;
  recording_file file = read_recording(
      path, options, {.threads = threads, .on_warning = [&](std::string_view line) { warnings += line; }});
  return {std::move(file), warnings};
}

opened open_bytes(std::string_view bytes, const read_options& options, std::string_view name) {
  const scratch_folder folder;
  return open_path(folder.write(name, bytes), options);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string gzipped(std::string_view bytes) {
  const scratch_folder folder;
  gzFile file = gzopen(folder.path("gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_file(folder.path("gz"));
}

std::string bzipped(std::string_view bytes) {
  std::string packed(bytes.size() * 2 + 600, '\0');
  unsigned size = packed.size();
  REQUIRE(BZ2_bzBuffToBuffCompress(packed.data(), &size, const_cast<char*>(bytes.data()), bytes.size(), 1, 0, 0) ==
          BZ_OK);
  return packed.substr(0, size);
}

std::string npy(std::string_view type, std::string_view shape, std::string_view data, bool column_major) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                         type.starts_with('[') ? std::string(type) : fmt::format("'{}'", type),
                                         column_major ? "True" : "False", shape);
  return "\x93NUMPY" + bytes_of<std::uint16_t>({1, static_cast<std::uint16_t>(header.size())}) + header +
         std::string(data);
}

std::string npy_reals(const std::vector<double>& values) {
  return npy("<f8", fmt::format("({},)", values.size()), bytes_of(values));
}

std::string npy_integers(const std::vector<std::int64_t>& values) {
  return npy("<i8", fmt::format("({},)", values.size()), bytes_of(values));
}

std::string axion_file(const std::vector<std::pair<int, std::string>>& entries) {
  constexpr std::size_t header_bytes = 1024;
  std::string file =
      "AxionBio" + bytes_of<std::uint16_t>({0, 1, 3}) + std::string(12, '\0') + bytes_of<std::uint64_t>({header_bytes});
  std::size_t slot = file.size();
  std::size_t slots_left = 123;
  file.resize(header_bytes);
  for (const auto& [type, bytes] : entries) {
    file.replace(slot, 8, bytes_of<std::uint64_t>({static_cast<std::uint64_t>(type) << 56 | bytes.size()}));
    file += bytes;
    slot += 8;
    if (--slots_left > 0) continue;
    slot = file.size() + 8;
    slots_left = 126;
    file += "AxionBio" + std::string(header_bytes - 8, '\0');
  }
  return file;
}

std::vector<std::pair<int, std::string>> axion_spikes() {
  const std::string map =
      bytes_of<std::uint32_t>({0, 3}) +
      bytes_of<std::uint8_t>({1, 1, 1, 1, 0, 5, 0, 0, 2, 2, 3, 4, 5, 0, 0, 0, 3, 1, 1, 1, 1, 1, 0, 0});
  const std::string stream =
      bytes_of<std::uint16_t>({1, 1, 1, 0}) + bytes_of<double>({10'000, 1}) + bytes_of<std::uint32_t>({1, 1, 2, 0, 30});
  const auto record = [](std::int64_t sample, std::uint8_t channel, std::uint8_t chip) {
    return bytes_of<std::int64_t>({sample}) + bytes_of<std::uint8_t>({channel, chip}) + bytes_of<std::int32_t>({11}) +
           std::string(20, '\1');
  };
  return {{1, "notes"}, {2, map}, {7, stream}, {4, record(-1, 5, 0) + record(19'989, 0, 5)}};
}

std::string zipped(const std::map<std::string, std::string>& members) {
  const scratch_folder folder;
  zipFile file = zipOpen(folder.path("zip").c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, bytes] : members) {
    zipOpenNewFileInZip(file, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                        Z_DEFAULT_COMPRESSION);
    zipWriteInFileInZip(file, bytes.data(), bytes.size());
    zipCloseFileInZip(file);
  }
  zipClose(file, nullptr);
  return read_file(folder.path("zip"));
}

hdf5_builder::hdf5_builder() : text_type_(H5Tcopy(H5T_C_S1)) {
  static int serial = 0;
  H5Tset_size(text_type_, H5T_VARIABLE);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_core(access, 1 << 16, false);
  file_ = H5Fcreate(fmt::format("/dev/null/{}", serial++).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  H5Pclose(access);
}

hdf5_builder::~hdf5_builder() {
  H5Tclose(text_type_);
  H5Fclose(file_);
}

hdf5_builder& hdf5_builder::add(const std::string& path, hid_t type, std::vector<std::uint64_t> shape, const void* data,
                                const std::function<void(hid_t)>& set_storage) {
  const std::vector<hsize_t> lengths(shape.begin(), shape.end());
  const hid_t space = H5Screate_simple(lengths.size(), lengths.data(), nullptr);
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links, 1);
  const hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
  const hsize_t chunk = std::min<hsize_t>(lengths[0], 1 << 20);
  H5Pset_obj_track_times(storage, false);  // so that a file is the same bytes on every run
  if (set_storage) set_storage(storage);
  if (data == nullptr && lengths[0] > 0) H5Pset_chunk(storage, 1, &chunk);
  const hid_t dataset = H5Dcreate2(file_, path.c_str(), type, space, links, storage, H5P_DEFAULT);
  REQUIRE(dataset >= 0);
  if (data != nullptr) H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
  for (const hid_t id : {dataset, storage, links, space}) H5Idec_ref(id);
  return *this;
}

hdf5_builder& hdf5_builder::reals(const std::string& path, const std::vector<double>& values,
                                  std::vector<std::uint64_t> shape) {
  if (shape.empty()) shape.push_back(values.size());
  return add(path, H5T_NATIVE_DOUBLE, std::move(shape), values.data());
}

hdf5_builder& hdf5_builder::singles(const std::string& path, const std::vector<float>& values) {
  return add(path, H5T_NATIVE_FLOAT, {values.size()}, values.data());
}

hdf5_builder& hdf5_builder::integers(const std::string& path, const std::vector<std::int64_t>& values,
                                     std::vector<std::uint64_t> shape) {
  if (shape.empty()) shape.push_back(values.size());
  return add(path, H5T_NATIVE_INT64, std::move(shape), values.data());
}

hdf5_builder& hdf5_builder::texts(const std::string& path, const std::vector<const char*>& values) {
  return add(path, text_type_, {values.size()}, static_cast<const void*>(values.data()));
}

hdf5_builder& hdf5_builder::hollow(const std::string& path, std::uint64_t count) {
  return add(path, H5T_NATIVE_DOUBLE, {count}, nullptr);
}

hdf5_builder& hdf5_builder::table(const std::string& path, const std::map<std::string, std::vector<const char*>>& texts,
                                  const std::map<std::string, std::vector<std::int64_t>>& numbers) {
  const std::size_t width = texts.size() + numbers.size();
  const std::size_t rows = numbers.begin()->second.size();
  const hid_t type = H5Tcreate(H5T_COMPOUND, 8 * width);
  std::vector<std::int64_t> cells(rows * width);
  std::size_t column = 0;
  const auto add_columns = [&](const auto& columns, hid_t column_type) {
    for (const auto& [name, values] : columns) {
      H5Tinsert(type, name.c_str(), 8 * column, column_type);
      for (std::size_t row = 0; row < rows; ++row)
        cells[row * width + column] = std::bit_cast<std::int64_t>(values[row]);
      ++column;
    }
  };
  add_columns(texts, text_type_);
  add_columns(numbers, H5T_NATIVE_INT64);
  add(path, type, {rows}, cells.data());
  H5Tclose(type);
  return *this;
}

hdf5_builder& hdf5_builder::attribute(const std::string& path, const std::string& name, const char* text) {
  const hid_t space = H5Screate(H5S_SCALAR);
  const hid_t made =
      H5Acreate_by_name(file_, path.c_str(), name.c_str(), text_type_, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  REQUIRE(H5Awrite(made, text_type_, static_cast<const void*>(&text)) >= 0);
  for (const hid_t id : {made, space}) H5Idec_ref(id);
  return *this;
}

hdf5_builder& hdf5_builder::references(const std::string& path, const std::vector<std::string>& targets) {
  std::vector<hobj_ref_t> addresses(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) H5Rcreate(&addresses[i], file_, targets[i].c_str(), H5R_OBJECT, -1);
  return add(path, H5T_STD_REF_OBJ, {targets.size()}, addresses.data());
}

hdf5_builder& hdf5_builder::filtered(const std::string& path, std::uint64_t count, int filter,
                                     std::string_view packed) {
  add(path, H5T_NATIVE_DOUBLE, {count}, nullptr,
      [&](hid_t storage) { H5Pset_filter(storage, filter, H5Z_FLAG_OPTIONAL, 0, nullptr); });
  const hid_t dataset = H5Dopen2(file_, path.c_str(), H5P_DEFAULT);
  const hsize_t start = 0;
  REQUIRE(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &start, packed.size(), packed.data()) >= 0);
  H5Dclose(dataset);
  return *this;
}

hdf5_builder& hdf5_builder::chunked(const std::string& path, const std::vector<double>& values,
                                    const std::vector<std::uint64_t>& shape, const std::vector<std::uint64_t>& chunk) {
  return add(path, H5T_NATIVE_DOUBLE, shape, values.data(), [&](hid_t storage) {
    H5Pset_chunk(storage, chunk.size(), std::vector<hsize_t>(chunk.begin(), chunk.end()).data());
    H5Pset_deflate(storage, 1);
  });
}

std::string hdf5_builder::bytes() const {
  H5Fflush(file_, H5F_SCOPE_GLOBAL);
  std::string image(H5Fget_file_image(file_, nullptr, 0), '\0');
  H5Fget_file_image(file_, image.data(), image.size());
  return image;
}

}  // namespace spikemine::test
