#include "api/backend.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <spikemine/error.hpp>

#include "core/machine.hpp"
#include "core/stopwatch.hpp"

namespace spikemine {
namespace {

/// What a process pays to start CUDA and to leave it again; see docs/performance.md.
constexpr double gpu_overhead_seconds = 0.5;
/// What is left of that once it has begun to start anyway.
constexpr double early_gpu_overhead_seconds = 0.05;

[[maybe_unused]] constexpr const char* built_without_cuda = "this spikemine was built without CUDA";

/// The failure without its advice, which is already being followed.
std::string going_on_despite(const error& failure) {
  const std::string message = failure.what();
  return message.substr(0, message.rfind(';')) + "; going on with the CPU";
}

}  // namespace

std::vector<gpu::card> usable_gpus() {
  if constexpr (cuda_built) return gpu::find_cards();
  throw gpu::absent_error(built_without_cuda);
}

std::shared_ptr<gpu::device> start_first_gpu(std::uint64_t memory_limit) {
  if constexpr (cuda_built) return gpu::start_device(memory_limit);
  throw gpu::absent_error(built_without_cuda);
}

backend::backend(const execution& options, reach work, gpu_starter starter, not_started)
    : host_(options),
      options_(options),
      starter_(std::move(starter)),
      undecided_(options.device == device_choice::automatic) {
  if (shares() && work == reach::one_device) {
    throw input_error("only mining can use both devices at once; choose --device auto, cpu or gpu");
  }
}

backend::backend(const execution& options, reach work, gpu_starter starter)
    : backend(options, work, std::move(starter), not_started()) {
  await_gpu();
}

backend::backend(const execution& options, reach work, input_ahead input, gpu_starter starter)
    : backend(options, work, std::move(starter), not_started()) {
  std::error_code not_a_file;
  const std::uint64_t bytes = std::filesystem::file_size(input.path, not_a_file);
  if (!demands_gpu() && (!undecided_ || not_a_file || bytes < input.large_bytes)) return;
  if constexpr (cuda_built) gpu::set_environment();
  starting_ = std::async(std::launch::async | std::launch::deferred, starter_, options_.memory_limit);
}

void backend::await_gpu() {
  if (!demands_gpu() || gpu_) return;
  try {
    start_gpu();
  } catch (const device_error& failure) {
    throw device_error(std::string(failure.what()) + "; --device cpu gives the same results");
  }
}

void backend::start_gpu() {
  const stopwatch watch;
  gpu_ = starting_.valid() ? starting_.get() : starter_(options_.memory_limit);
  starting_ = {};
  start_seconds_ = watch.seconds();
}

void backend::consider_gpu(double estimated_cpu_seconds) {
  if (!undecided_ || estimated_cpu_seconds < (starting_.valid() ? early_gpu_overhead_seconds : gpu_overhead_seconds))
    return;
  undecided_ = false;
  try {
    start_gpu();
  } catch (const gpu::absent_error&) {
    return;  // most machines have none, and nobody asked for one
  } catch (const error& failure) {
    host_.warn(going_on_despite(failure));
  }
}

void backend::fall_back_to_cpu(const std::function<void()>& work, const std::function<void()>& release) {
  if (options_.device != device_choice::automatic || !gpu_) return work();
  try {
    return work();
  } catch (const error& failure) {
    host_.check_stop();
    host_.warn(going_on_despite(failure));
  }
  release();
  gpu_.reset();
  work();
}

job& backend::host_beside_gpu() {
  if (!host_beside_gpu_) {
    host_beside_gpu_ = std::make_unique<job>(execution{.threads = std::max(host_.threads().size() - 1, 1U),
                                                       .memory_limit = options_.memory_limit,
                                                       .stop = options_.stop});
  }
  return *host_beside_gpu_;
}

std::string backend::device_name() const {
  if constexpr (cuda_built) {
    if (gpu_) return gpu::card_of(*gpu_).name;
  }
  return processor_name();
}

run_report backend::run(std::string engine, const std::function<void()>& work) {
  await_gpu();
  const double started_before = start_seconds_;
  const stopwatch watch;
  work();
  const double seconds = watch.seconds() - (start_seconds_ - started_before);
  const char* one_device = gpu_ ? "gpu" : "cpu";
  return {.engine = std::move(engine),
          .device = shares() ? "both" : one_device,
          .device_name = device_name(),
          .threads = host_.threads().size(),
          .device_start_seconds = start_seconds_,
          .compute_seconds = seconds};
}

}  // namespace spikemine
