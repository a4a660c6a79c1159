#pragma once

#include <span>
#include <string>
#include <string_view>

#include "datasets/reading.hpp"
#include "datasets/source.hpp"

namespace spikemine::datasets {

/// One kind of file. Each is defined in a file under formats/, and listed in format.cpp.
struct format {
  /// As --input-format takes it.
  std::string_view name;
  /// Whether `input` is of this kind. It must not call `source::read`.
  bool (*recognises)(source& input);
  void (*read)(source& input, reading& into);
  bool takes_columns = false;
  bool takes_variables = false;
  /// Whether `read` calls `find_wells` itself.
  bool finds_wells = false;
  /// For a format that shares HDF5 or a container with others: whether a file that `recognises` passed holds this one.
  bool (*has_layout)(source& input, reading& into) = nullptr;
};

/// In the order they are tried.
std::span<const format> all_formats();

/// Whether a folder is one recording, such as Phy's or one with a file for each unit.
bool is_recording_folder(const std::string& path);

/// The whole of a file or folder; `options.keep` is not applied.
recording_file read_file(const std::string& path, const read_options& options, job& work);

}  // namespace spikemine::datasets
