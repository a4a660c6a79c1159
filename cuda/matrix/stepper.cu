#include <cooperative_groups.h>

#include <algorithm>
#include <array>

#include "cuda/matrix/engine.hpp"
#include "cuda/matrix/scratch.cuh"
#include "snp/run/stepper.hpp"

namespace spikemine::gpu {
namespace {

using namespace snp;

constexpr unsigned step_block_size = 512;

/// A source with more synapses than this leaves its change to the whole block.
constexpr std::uint32_t most_synapses_alone = 32;

struct broadcast {
  std::uint32_t first_synapse;
  std::uint32_t last_synapse;
  spike_count change;
};

/// One block's broadcasts of one step.
struct broadcast_queue {
  unsigned size;
  broadcast waiting[step_block_size];
};

/// Adds a change to the inflows of every `stride`-th target.
__device__ void push(const system_view& system, broadcast sent, unsigned offset, unsigned stride,
                     spike_count* changes) {
  const neuron_id* __restrict__ targets = system.targets;
#pragma unroll 4
  for (std::uint32_t i = sent.first_synapse + offset; i < sent.last_synapse; i += stride) {
    const std::uint32_t weight = system.weights != nullptr ? __ldg(system.weights + i) : 1;
    atomicAdd(changes + __ldg(targets + i), sent.change * weight);
  }
}

__device__ void push_or_queue(const system_view& system, source_id source, spike_count change, broadcast_queue& queue,
                              spike_count* changes) {
  const broadcast sent{system.synapse_starts[source], system.synapse_starts[source + 1], change};
  const unsigned place =
      sent.last_synapse - sent.first_synapse > most_synapses_alone ? atomicAdd(&queue.size, 1) : step_block_size;
  if (place < step_block_size) {
    queue.waiting[place] = sent;
  } else {
    push(system, sent, 0, 1, changes);
  }
}

/// A warp takes each broadcast if there are enough to go round, and otherwise the block does.
__device__ void push_queued(const system_view& system, const broadcast_queue& queue, spike_count* changes) {
  const unsigned size = min(queue.size, step_block_size);
  const unsigned team = size >= step_block_size / warp_size ? warp_size : step_block_size;
  for (unsigned i = threadIdx.x / team; i < size; i += step_block_size / team) {
    push(system, queue.waiting[i], threadIdx.x % team, team, changes);
  }
}

__global__ void reset(run_view run) {
  if (thread_index() < run.system.source_count()) run.reset(thread_index());
}

__device__ void wait_for_all() {
  if (gridDim.x == 1) {
    __syncthreads();
  } else {
    cooperative_groups::this_grid().sync();
  }
}

/// A thread polls every n-th group, or ranks the sources that it owns. `ranks` has the highest rank of an even step,
/// and that of an odd one.
__device__ std::uint64_t hold_ballot(const run_view& run, std::uint32_t step, const spike_count* arrived,
                                     unsigned long long* ranks) {
  const std::uint32_t stride = gridDim.x * step_block_size;
  for (std::uint32_t group = thread_index(); group < run.system.mode.group_count; group += stride) {
    run.poll(group, step, [&](neuron_id neuron) { return arrived[neuron]; });
  }
  unsigned long long highest = 0;
  const std::uint32_t ranked = is_sequential(run.system.mode.kind) ? run.system.neuron_count : 0;
  for (neuron_id neuron = thread_index(); neuron < ranked; neuron += stride) {
    if (arrived[neuron] == 0 && (run.statuses[neuron] & awake) == 0) continue;
    highest = max(highest, static_cast<unsigned long long>(run.rank(neuron, step, arrived[neuron])));
  }
  for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
    highest = max(highest, __shfl_down_sync(whole_warp, highest, distance));
  }
  if (lane_index() == 0 && highest != 0) atomicMax(&ranks[step % 2], highest);
  if (thread_index() == 0) ranks[(step + 1) % 2] = 0;
  wait_for_all();
  return static_cast<volatile unsigned long long&>(ranks[step % 2]);
}

/// A thread owns every n-th source, for all steps, with one barrier over the grid between them. `changes` holds the
/// changes of inflow made in even steps, and then those made in odd ones. With 40 registers, a multiprocessor holds
/// three blocks.
template <bool General>
__global__ void MOST_REGISTERS(General ? 64 : 40)
    take_steps(run_view run, spike_count* changes, unsigned long long* ranks, run_totals* totals,
               std::uint32_t first_step, std::uint32_t steps) {
  __shared__ broadcast_queue queue;
  const std::uint32_t sources = run.system.source_count();
  volatile std::uint32_t& last_active_step = totals->last_active_step;
  run_totals trouble;
  for (std::uint32_t row = 0; row < steps; ++row) {
    const std::uint32_t step = first_step + row;
    spike_count* arrived = changes + std::size_t{(step - 1) % 2} * sources;
    spike_count* leaving = changes + std::size_t{step % 2} * sources;
    const step_place when{step, row,
                          General && run.system.mode.has_ballot() ? hold_ballot(run, step, arrived, ranks) : 0};
    if (threadIdx.x == 0) queue.size = 0;
    __syncthreads();

    unsigned all_statuses = 0;
    for (source_id source = thread_index(); source < sources; source += gridDim.x * step_block_size) {
      const spike_count change = arrived[source];
      std::uint8_t status = run.statuses[source];
      if (change != 0 || (status & awake) != 0) {
        if (change != 0) arrived[source] = 0;
        const visit_result visited = run.visit<General>(source, when, status, change);
        run.statuses[source] = status = visited.status;
        if (visited.change != 0) push_or_queue(run.system, source, visited.change, queue, leaving);
        note_trouble(trouble, visited, step, source);
      }
      all_statuses |= status;
    }
    if (__syncthreads_or(all_statuses & active) != 0 && threadIdx.x == 0) last_active_step = step;
    push_queued(run.system, queue, leaving);

    wait_for_all();
    if (last_active_step < step) break;  // a faster block may already have raised it to the next step
  }
  if (trouble.lost_spikes > 0) atomicAdd(&totals->lost_spikes, trouble.lost_spikes);
  if (trouble.first_loss != never) atomicMin(&totals->first_loss, trouble.first_loss);
  if (trouble.first_overflow != never) atomicMin(&totals->first_overflow, trouble.first_overflow);
}

__global__ void extract(const neuron_state* states, neuron_quantity quantity, std::span<spike_count> values) {
  const std::size_t i = thread_index();
  if (i < values.size()) values[i] = quantity == neuron_quantity::count ? states[i].count : states[i].sent;
}

class gpu_stepper final : public stepper {
 public:
  gpu_stepper(const run_view& run, device& on)
      : run_(run),
        device_(on),
        changes_(2 * std::size_t{run.system.source_count()}, on),
        ranks_(2, on),
        kernel_(run.system.general ? take_steps<true> : take_steps<false>),
        totals_(std::array{run_totals{}}, on),
        blocks_(std::min<std::size_t>(divide_up(run.system.source_count(), step_block_size),
                                      resident_blocks(kernel_, step_block_size, 0, on))) {
    changes_.zero();
    ranks_.zero();
    launch("starting a run", reset, grid_for(run.system.source_count()), on.queue(), run);
  }

  run_totals advance(std::uint32_t first_step, std::uint32_t steps) override {
    spike_count* changes = changes_.data();
    run_totals* totals = totals_.data();
    unsigned long long* ranks = ranks_.data();
    std::array<void*, 6> arguments{
        &run_, static_cast<void*>(&changes), static_cast<void*>(&ranks), static_cast<void*>(&totals), &first_step,
        &steps};
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel_), blocks_, step_block_size, arguments.data(), 0,
                                      device_.queue().get()),
          "taking steps");
    return totals_.to_host()[0];
  }

  std::vector<spike_count> read(neuron_quantity quantity) override {
    const device_buffer<spike_count> values(run_.system.neuron_count, device_);
    launch("reading a configuration", extract, grid_for(values.size()), device_.queue(), run_.states, quantity,
           values.view());
    return values.to_host();
  }

 private:
  run_view run_;
  device& device_;
  device_buffer<spike_count> changes_;
  device_buffer<unsigned long long> ranks_;
  decltype(&take_steps<true>) kernel_;
  device_buffer<run_totals> totals_;
  unsigned blocks_;
};

}  // namespace

std::unique_ptr<snp::stepper> make_stepper(const snp::run_view& run, device& on) {
  return std::make_unique<gpu_stepper>(run, on);
}

}  // namespace spikemine::gpu
