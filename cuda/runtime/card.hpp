#pragma once

// The part of the device layer that other layers name. It compiles with no CUDA installed.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <spikemine/error.hpp>

namespace spikemine::gpu {

/// There is no card to use, as against one that failed.
class absent_error : public device_error {
 public:
  explicit absent_error(const std::string& reason) : device_error("no usable GPU: " + reason) {}
};

struct card {
  std::string name;
  /// 90 for compute capability 9.0.
  int architecture = 0;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
  /// The most that a kernel can opt in to.
  std::size_t shared_memory_per_block = 0;
  std::uint64_t memory = 0;
};

/// Sets the variables that CUDA reads when it starts. Call it before another thread starts a device, as the environment
/// must not change while anything reads it.
void set_environment();

/// The cards that the driver shows; jobs run on the first. Throws `absent_error` with the reason if there is none.
std::vector<card> find_cards();

class device;

/// Creates the context, loads the kernels and makes the pool's first reservation. A limit of 0 is the default budget.
std::shared_ptr<device> start_device(std::uint64_t memory_limit);

const card& card_of(const device& started);

}  // namespace spikemine::gpu
