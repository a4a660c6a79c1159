#pragma once

// Catch2 in either major version, and what most tests need beside it.

#if CATCH2_MAJOR >= 3
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/error.hpp>
#include <spikemine/execution.hpp>

namespace spikemine::test {

#if CATCH2_MAJOR >= 3
using Catch::Approx;
inline auto contains(const std::string& part) { return Catch::Matchers::ContainsSubstring(part); }
#else
using Catch::Detail::Approx;
inline auto contains(const std::string& part) { return Catch::Matchers::Contains(part); }
#endif

/// Whether this run of the tests is for the GPU (SPIKEMINE_TEST_DEVICE=gpu).
bool testing_gpu();

/// Where a test tagged [backend] runs: the device under test, with a few threads on the host.
execution device_under_test();

/// A file of the reference material (SPIKEMINE_SHARED), for a test tagged [shared].
std::string shared_path(std::string_view relative);

/// A file of the checkout that the tests were built from.
std::string source_path(std::string_view relative);

std::string read_file(const std::string& path);

/// A folder that lasts as long as a test.
class scratch_folder {
 public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  std::string path(std::string_view name = "") const { return root_ / name; }
  /// Writes a file, and gives its path.
  std::string write(std::string_view name, std::string_view content) const;
  /// What it holds, hidden files too, in order.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path root_;
};

/// The message of the `Error` that `call` throws; a text that says so if it throws none.
template <class Error = input_error>
std::string message_of(const auto& call) {
  try {
    call();
  } catch (const Error& failure) {
    return failure.what();
  }
  return "(nothing was thrown)";
}

}  // namespace spikemine::test
