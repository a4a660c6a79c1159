#include "cuda/runtime/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include <spikemine/error.hpp>

#include "core/job.hpp"
#include "cuda/runtime/check.hpp"
#include "cuda/runtime/staging.hpp"

namespace spikemine::gpu {
namespace {

std::string why_unusable(cudaError_t status) {
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  if (driver_version == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver is too old for CUDA {}", CUDART_VERSION / 1000);
  }
  return cudaGetErrorString(status);
}

card first_card() {
  constexpr int oldest_architecture = 75;
  card first = find_cards().at(0);
  if (first.architecture < oldest_architecture) {
    throw absent_error(fmt::format("the {} is sm_{}, and spikemine needs sm_{} or later", first.name,
                                   first.architecture, oldest_architecture));
  }
  return first;
}

std::uint64_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "starting");
  return free;
}

}  // namespace

void set_environment() {
  // Load our few kernels with the context. The default, on first launch, would stall a job part of the way through.
  setenv("CUDA_MODULE_LOADING", "EAGER", /*replace=*/0);
}

std::vector<card> find_cards() {
  set_environment();
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw absent_error(why_unusable(status));
  }
  std::vector<card> cards;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp found{};
    check(cudaGetDeviceProperties(&found, index), "describing itself");
    cards.push_back({.name = found.name,
                     .architecture = found.major * 10 + found.minor,
                     .multiprocessors = found.multiProcessorCount,
                     .threads_per_multiprocessor = found.maxThreadsPerMultiProcessor,
                     .shared_memory_per_block = found.sharedMemPerBlockOptin,
                     .memory = found.totalGlobalMem});
  }
  return cards;
}

device::device(std::uint64_t memory_limit)
    : card_(first_card()), memory_(memory_budget_for(memory_limit, free_memory())) {
  const std::uint64_t bytes = std::min(first_reservation, memory_.budget());
  memory_.release(memory_.allocate(bytes, queue_), bytes, queue_);
  queue_.synchronize();
}

device::~device() = default;

staging& device::stage() {
  if (!staging_) staging_ = std::make_unique<staging>();
  return *staging_;
}

std::shared_ptr<device> start_device(std::uint64_t memory_limit) { return std::make_shared<device>(memory_limit); }

const card& card_of(const device& started) { return started.properties(); }

}  // namespace spikemine::gpu
