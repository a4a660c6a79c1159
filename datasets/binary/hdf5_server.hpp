#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/connection.hpp"

// The child's side of `hdf5_file`, and the only code that calls the HDF5 library.

namespace spikemine::datasets {

/// Each request is followed by a path, and is answered by an `hdf5_status` and then as said here.
enum class hdf5_request : std::uint8_t {
  /// 1 or 0.
  exists,
  /// A count, and that many names.
  children,
  /// The members of an `hdf5_object` in order.
  describe,
  /// Also takes a field and an `hdf5_form`. Pieces until all has come: a status, a count, and that many elements.
  read,
  /// Also takes an index for each dimension. That element, as an integer.
  read_one,
  /// For each object below the path its name and address, and at the end an empty name.
  addresses,
};

/// `failed` is followed by the fault and its remedy, in place of the answer.
enum class hdf5_status : std::uint8_t { done, failed };

enum class hdf5_form : std::uint8_t { int64, float64, float32, reference, text };

namespace hdf5 {

/// Calls `action`, which must not throw, at a moment when no other thread is inside the library. h5py may share it.
void under_lock(const std::function<void()>& action);

void prepare();

/// Opens the file at `path`, or else the one whose bytes are `image`, and sends a status. Then it answers requests.
void serve(const std::string& path, std::string_view image, connection& parent);

}  // namespace hdf5
}  // namespace spikemine::datasets
