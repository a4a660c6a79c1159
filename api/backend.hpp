#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>

#include "core/job.hpp"
#include "cuda/runtime/card.hpp"

namespace spikemine {

/// Code that calls into the device layer sits under `if constexpr (cuda_built)`, and so links without it.
#ifdef SPIKEMINE_HAS_CUDA
inline constexpr bool cuda_built = true;
#else
inline constexpr bool cuda_built = false;
#endif

/// The GPUs of this machine. Throws `device_error` with the reason if none can be used.
std::vector<gpu::card> usable_gpus();

using gpu_starter = std::function<std::shared_ptr<gpu::device>(std::uint64_t memory_limit)>;

/// Throws `gpu::absent_error` if there is none.
std::shared_ptr<gpu::device> start_first_gpu(std::uint64_t memory_limit);

/// Where calls run: the host's threads and, if it was chosen, a started GPU.
class backend {
 public:
  /// What the caller's work can run on.
  enum class reach { one_device, both_devices };

  /// Starts the GPU if `options` demands it, and throws `device_error` if that fails. Throws `input_error` if they ask
  /// for both devices and the work cannot be shared.
  explicit backend(const execution& options, reach work = reach::one_device, gpu_starter starter = start_first_gpu);

  /// A recording that is about to be read, and the size from which such a file foretells work for a GPU.
  struct input_ahead {
    const std::string& path;
    std::uint64_t large_bytes;
  };

  /// The same, but a GPU that is demanded or foretold starts beside whatever comes next. `run` waits for it.
  backend(const execution& options, reach work, input_ahead input, gpu_starter starter = start_first_gpu);

  /// Waits for a GPU that was demanded, and throws `device_error` each time if it did not start.
  void await_gpu();

  /// With `device_choice::automatic`, starts the GPU if there is one and the work would take the CPU longer than that.
  void consider_gpu(double estimated_cpu_seconds);

  /// Whether `consider_gpu` could still change the device.
  bool undecided() const { return undecided_; }

  /// Runs `work`. If the GPU was chosen unasked and fails or is too small, calls `release` to free what is on it, and
  /// runs `work` again on the CPU.
  void fall_back_to_cpu(const std::function<void()>& work, const std::function<void()>& release);

  job& host() { return host_; }

  /// Whether both devices were asked for.
  bool shares() const { return options_.device == device_choice::both; }

  /// The host for work that runs while the GPU does: it leaves a core to the thread that feeds the GPU.
  job& host_beside_gpu();

  /// The model of the card or the processor in use.
  std::string device_name() const;

  /// Null on the CPU.
  gpu::device* gpu() const { return gpu_.get(); }
  /// For what has buffers on it, and may outlive a fall back to the CPU.
  std::shared_ptr<gpu::device> shared_gpu() const { return gpu_; }

  /// Runs and times `work`, which may call `consider_gpu`.
  run_report run(std::string engine, const std::function<void()>& work);

 private:
  struct not_started {};
  backend(const execution& options, reach work, gpu_starter starter, not_started);

  bool demands_gpu() const { return options_.device == device_choice::gpu || shares(); }
  void start_gpu();

  job host_;
  execution options_;
  gpu_starter starter_;
  std::unique_ptr<job> host_beside_gpu_;
  bool undecided_;
  std::shared_future<std::shared_ptr<gpu::device>> starting_;
  std::shared_ptr<gpu::device> gpu_;
  double start_seconds_ = 0;
};

}  // namespace spikemine
