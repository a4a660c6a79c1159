#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/read.hpp>

#include "test/support/test.hpp"

namespace spikemine::test {

/// A file as it was read, with the warnings.
struct opened : recording_file {
  std::string warnings;

  /// "A@0.5 B@1.25": each spike's label and its time in seconds.
  std::string listing() const;
  /// "A B", with "A1/" before a label in a well.
  std::string labels() const;
};

opened open_path(const std::string& path, const read_options& options = {}, unsigned threads = 2);
opened open_bytes(std::string_view bytes, const read_options& options = {}, std::string_view name = "spikes");

/// The message that `bytes` are refused with.
template <class Error = input_error>
std::string refusal(std::string_view bytes, const read_options& options = {}, std::string_view name = "spikes") {
  return message_of<Error>([&] { open_bytes(bytes, options, name); });
}

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string gzipped(std::string_view bytes);
std::string bzipped(std::string_view bytes);

/// `type` and `shape` as NumPy writes them: "<f8", "(3,)".
std::string npy(std::string_view type, std::string_view shape, std::string_view data, bool column_major = false);
/// One-dimensional arrays.
std::string npy_reals(const std::vector<double>& values);
std::string npy_integers(const std::vector<std::int64_t>& values);
std::string zipped(const std::map<std::string, std::string>& members);

/// An Axion .spk file of version 1 with these entries, each a type and its bytes.
std::string axion_file(const std::vector<std::pair<int, std::string>>& entries);
/// The entries of such a file that give the spikes A1_11@0.001 and B2_34@2.
std::vector<std::pair<int, std::string>> axion_spikes();

/// Builds an HDF5 file in memory. Groups appear as paths need them.
class hdf5_builder {
 public:
  hdf5_builder();
  hdf5_builder(const hdf5_builder&) = delete;
  hdf5_builder& operator=(const hdf5_builder&) = delete;
  ~hdf5_builder();

  hdf5_builder& reals(const std::string& path, const std::vector<double>& values,
                      std::vector<std::uint64_t> shape = {});
  hdf5_builder& singles(const std::string& path, const std::vector<float>& values);
  hdf5_builder& integers(const std::string& path, const std::vector<std::int64_t>& values,
                         std::vector<std::uint64_t> shape = {});
  hdf5_builder& texts(const std::string& path, const std::vector<const char*>& values);
  /// Claims `count` numbers, and stores none.
  hdf5_builder& hollow(const std::string& path, std::uint64_t count);
  /// A table whose columns are all texts but those named in `numbers`.
  hdf5_builder& table(const std::string& path, const std::map<std::string, std::vector<const char*>>& texts,
                      const std::map<std::string, std::vector<std::int64_t>>& numbers);

  hdf5_builder& attribute(const std::string& path, const std::string& name, const char* text);
  /// A dataset of references to the objects at `targets`.
  hdf5_builder& references(const std::string& path, const std::vector<std::string>& targets);
  /// `count` numbers in one chunk, which a filter has already made into `packed`.
  hdf5_builder& filtered(const std::string& path, std::uint64_t count, int filter, std::string_view packed);
  /// Numbers in gzipped chunks of the shape `chunk`.
  hdf5_builder& chunked(const std::string& path, const std::vector<double>& values,
                        const std::vector<std::uint64_t>& shape, const std::vector<std::uint64_t>& chunk);

  std::string bytes() const;

 private:
  hdf5_builder& add(const std::string& path, std::int64_t type, std::vector<std::uint64_t> shape, const void* data,
                    const std::function<void(std::int64_t)>& set_storage = {});

  std::int64_t file_;
  std::int64_t text_type_;
};

}  // namespace spikemine::test
