#include <algorithm>
#include <vector>

#include "core/stopwatch.hpp"
#include "cuda/runtime/launch.cuh"
#include "cuda/wells/counters.hpp"

namespace spikemine::gpu {
namespace {

using namespace analysis::model;

/// The threads of a block, with the calls of `lone_worker`.
struct block_team {
  __device__ void once(auto work) const {
    each(1, [&](int) { work(); });
  }

  __device__ void each(int count, auto work) const {
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += blockDim.x) work(i);
    __syncthreads();
  }

  __device__ void each(int rows, int columns, auto work) const {
    each(rows * columns, [&](int i) { work(i / columns, i % columns); });
  }

  template <int Block>
  __device__ void sum_rows(int rows, int columns, auto term, auto take) const {
    each(columns, [&](int column) {
      float sum = 0;
#pragma unroll 8
      for (int row = 0; row < rows; ++row) sum += term(row, column);
      take(column, sum);
    });
  }

  template <int Columns>
  __device__ void mix_rows(int rows, auto weight, auto values, auto take) const {
    sum_rows<Columns>(rows, Columns, [&](int row, int column) { return weight(row) * values(row)[column]; }, take);
  }

  __device__ void share(std::size_t count, auto work) const {
    each(blockDim.x, [&](int member) { work(count * member / blockDim.x, count * (member + 1) / blockDim.x); });
  }

  __device__ static void increment(std::uint32_t& counter) { atomicAdd(&counter, 1U); }
};

/// Turing has the least of it. Larger workspaces lie in global memory.
template <class Task>
constexpr bool fits_shared_memory = sizeof(typename Task::workspace) <= 64 * 1024;

/// A block owns one input.
template <class Task>
__global__ void __launch_bounds__(Task::team_size)
    run_task(const __grid_constant__ Task task, const typename Task::input* inputs, typename Task::output* outputs,
             typename Task::workspace* workspaces) {
  extern __shared__ __align__(16) std::byte shared_workspace[];
  auto& work = fits_shared_memory<Task> ? *reinterpret_cast<typename Task::workspace*>(shared_workspace)
                                        : workspaces[blockIdx.x];
  task(block_team(), work, inputs[blockIdx.x], outputs[blockIdx.x]);
}

class gpu_task_runner final : public task_runner {
 public:
  gpu_task_runner(device& on, const job& host) : on_(on), host_(host) {}

  void run(const any_batch& work) override {
    std::visit([&](const auto& each) { run_batch(each); }, work);
  }

 private:
  /// A launch takes about 20 ms or less, if that leaves it enough blocks to fill the card. The first shows the pace.
  static constexpr double launch_seconds = 0.02;

  template <class Task>
  void run_batch(const analysis::model::batch<Task>& work) {
    using workspace = typename Task::workspace;
    Task task = work.task;
    std::vector<device_buffer<std::byte>> tables;
    task.for_each_table([&]<class T>(std::span<const T>& table) {
      table = {reinterpret_cast<const T*>(tables.emplace_back(std::as_bytes(table), on_).data()), table.size()};
    });
    constexpr bool is_shared = fits_shared_memory<Task>;
    constexpr std::size_t item_bytes =
        sizeof(typename Task::input) + sizeof(typename Task::output) + (is_shared ? 0 : sizeof(workspace));
    const std::size_t most =
        std::max<std::size_t>(1, std::min<std::uint64_t>(on_.memory().available() / 2, 256 << 20) / item_bytes);
    std::size_t piece = std::size_t{16} * on_.properties().multiprocessors;
    for (std::size_t first = 0, count = 0; first < work.inputs.size(); first += count) {
      host_.check_stop();
      const stopwatch watch{};
      count = std::min({piece, most, work.inputs.size() - first});
      const device_buffer<typename Task::input> inputs(work.inputs.subspan(first, count), on_);
      const device_buffer<typename Task::output> outputs(count, on_);
      const device_buffer<workspace> workspaces(is_shared ? 0 : count, on_);
      outputs.zero();
      launch("fitting the model of links", run_task<Task>, {count, Task::team_size, is_shared ? sizeof(workspace) : 0},
             on_.queue(), task, inputs.data(), outputs.data(), workspaces.data());
      copy(outputs.data(), work.outputs.subspan(first, count), on_.queue());
      on_.queue().synchronize();
      if (watch.seconds() < launch_seconds / 2) piece = 2 * count;
    }
  }

  device& on_;
  const job& host_;
};

}  // namespace

std::unique_ptr<task_runner> make_task_runner(device& on, const job& host) {
  return std::make_unique<gpu_task_runner>(on, host);
}

}  // namespace spikemine::gpu
