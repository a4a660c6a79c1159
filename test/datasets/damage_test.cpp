#include <hdf5.h>

#include <chrono>
#include <latch>
#include <thread>

#include "core/arithmetic.hpp"
#include "datasets/binary/hdf5_server.hpp"
#include "test/datasets/fixtures.hpp"
#include "test/datasets/matlab_fixtures.hpp"

namespace spikemine::test {
namespace {

std::string eglen() {
  return hdf5_builder().reals("/spikes", {0.5, 1.5}).integers("/sCount", {1, 1}).texts("/names", {"A", "B"}).bytes();
}

/// The first object in the heap of texts is made a free space of no length, past which the library never gets.
std::string endless_eglen() {
  std::string file = eglen();
  return file.replace(file.find("GCOL") + 16, 16, 16, '\0');
}

TEST_CASE("a file on which HDF5 hangs or crashes is bad input", "[datasets]") {
  CHECK_THAT(refusal(endless_eglen()), contains("spikes: ") && contains("again"));
  std::string overlong = eglen();
  overlong[overlong.find("GCOL") + 16 + 8 + 3] = '\x40';  // the length of a text
  CHECK_THAT(refusal(overlong), contains("spikes: ") && contains("again"));
  CHECK(open_bytes(eglen()).labels() == "A B");
}

TEST_CASE("a flipped bit gives a recording or an error", "[datasets]") {
  const auto matlab = [](mat_ft version) {
    return mat_file({mat_cell("spikes", {mat_vector(nullptr, {0.1, 0.2}), mat_vector(nullptr, {0.3})})}, version);
  };
  hdf5_builder nwb;
  nwb.chunked("/units/spike_times", {0.5, 1.5}, {2}, {1})
      .integers("/units/spike_times_index", {1, 2})
      .integers("/units/id", {1, 2});
  int refused = 0;
  for (const std::string& whole :
       {eglen(), nwb.bytes(), matlab(MAT_FT_MAT5), matlab(MAT_FT_MAT73), axion_file(axion_spikes())}) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      std::string file = whole;
      std::size_t at = mix(seed) % file.size();
      while (file[at] == 0) at = (at + 1) % file.size();  // most zeros are padding
      file[at] = static_cast<char>(file[at] ^ 1 << seed % 8);
      refused += message_of<error>([&] { open_bytes(file); }).find("spikes") != std::string::npos ? 1 : 0;
    }
  }
  CHECK(refused > 20);
}

TEST_CASE("HDF5 is read while another thread uses the library, and has the file open", "[datasets]") {
  const scratch_folder folder;
  const std::string path = folder.write("spikes.h5", eglen());
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  {
    const std::jthread other([&](const std::stop_token& stop) {
#ifdef H5_HAVE_THREADSAFE
      while (!stop.stop_requested()) {
        H5Lexists(file, "/spikes", H5P_DEFAULT);
        std::this_thread::yield();
      }
#endif
    });
    for (int round = 0; round < 10; ++round) CHECK(open_path(path).listing() == "A@0.5 B@1.5");
  }
  CHECK(H5Fclose(file) >= 0);
}

TEST_CASE("a MATLAB file is read while another thread holds the lock of HDF5", "[datasets]") {
  const std::string file = mat_file({mat_cell("spikes", {mat_vector(nullptr, {0.1, 0.2})})});
  std::latch is_held(1);
  const std::jthread other([&] {
    datasets::hdf5::under_lock([&] {
      is_held.count_down();
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    });
  });
  is_held.wait();
  CHECK(open_bytes(file).listing() == "1@0.1 1@0.2");
}

TEST_CASE("a MATLAB 4 file is refused by name", "[datasets]") {
  const std::string file = bytes_of<std::int32_t>({0, 1, 1, 0, 4}) + bytes_of<char>({'s', 'p', 'k', 0});
  CHECK_THAT(refusal(file + bytes_of<double>({0.5}), {}, "old.mat"), contains("MATLAB 4"));
}

TEST_CASE("a MATLAB file whose end is zeros is not taken for a shorter one", "[datasets]") {
  const auto zeroed = [](std::size_t bytes) {
    std::string file =
        mat_file({mat_cell("spikes", {mat_vector(nullptr, {0.1, 0.2}), mat_vector(nullptr, {0.3, 0.4, 0.5})})});
    return file.replace(file.size() - bytes, bytes, bytes, '\0');
  };
  CHECK_THAT(refusal(zeroed(80)), contains("zeros where an array should start"));
  CHECK(open_bytes(zeroed(16)).listing() == "1@0.1 1@0.2 2@0.3");
  CHECK_THAT(open_bytes(zeroed(16)).warnings, contains("cut short"));
  CHECK_THAT(
      open_bytes(zipped({{"times.npy", npy_reals({0.5, 0, 0, 0})}, {"ids.npy", npy_reals({1, 2, 1, 2})}})).warnings,
      contains("ends in 3 zeros"));
}

}  // namespace
}  // namespace spikemine::test
