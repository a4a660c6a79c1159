#pragma once

#include <hdf5.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/binary/hdf5_server.hpp"

// What the files that run in the child share.

namespace spikemine::datasets::hdf5 {

/// Owns an identifier of any kind. A negative one, from a call that failed, makes every later call fail too.
class handle {
 public:
  handle(hid_t id) : id_(id) {}
  handle(const handle&) = delete;
  handle& operator=(const handle&) = delete;
  ~handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Its message follows the name of an object, and ends with the remedy.
class fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void fail_damaged(std::string_view how);

/// The innermost cause of the last failure.
std::string last_failure();

/// Throws if the object cannot be opened.
hid_t open_object(hid_t file, const std::string& path);

std::vector<std::uint64_t> shape_of(hid_t dataset);

/// Reads `count` texts stored as `type`; `read` fills a buffer with the type it is given.
std::vector<std::string> read_texts(hid_t type, std::size_t count, const std::function<void(hid_t, void*)>& read);

/// The answers to `hdf5_request::read` and `read_one`.
void send_dataset(hid_t dataset, const std::string& field, hdf5_form form, connection& parent);
void send_element(hid_t dataset, const std::vector<std::uint64_t>& index, connection& parent);

inline void send_status(hdf5_status status, connection& parent) {
  parent.send_number(static_cast<std::uint64_t>(status));
}

/// Lets the library read datasets that h5py packed with its own filter.
void register_lzf();

}  // namespace spikemine::datasets::hdf5
