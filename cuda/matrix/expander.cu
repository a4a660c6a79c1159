#include <cub/device/device_scan.cuh>
#include <cuda/atomic>

#include "cuda/matrix/engine.hpp"
#include "cuda/matrix/scratch.cuh"
#include "snp/search/expander.hpp"

namespace spikemine::gpu {
namespace {

using namespace snp;

struct device_atomics {
  template <class T>
  using ref = cuda::atomic_ref<T, cuda::thread_scope_device>;

  template <class T>
  HOST_DEVICE static T load(T& at) {
    return ref<T>(at).load(cuda::memory_order_relaxed);
  }
  // At the scope of a block, it can be served by the multiprocessor's own cache.
  HOST_DEVICE static std::uint32_t peek(std::uint32_t& at) {
    return cuda::atomic_ref<std::uint32_t, cuda::thread_scope_block>(at).load(cuda::memory_order_relaxed);
  }
  HOST_DEVICE static void acquire() {
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
  }

  template <class T>
  HOST_DEVICE static void store(T& at, T value) {
    ref<T>(at).store(value, cuda::memory_order_relaxed);
  }
  HOST_DEVICE static void release(word& at, word value) { ref<word>(at).store(value, cuda::memory_order_release); }

  template <class T>
  HOST_DEVICE static T add(T& at, T value) {
    return ref<T>(at).fetch_add(value, cuda::memory_order_relaxed);
  }

  template <class T>
  HOST_DEVICE static T set_bits(T& at, T bits) {
    return ref<T>(at).fetch_or(bits, cuda::memory_order_relaxed);
  }

  template <class T>
  HOST_DEVICE static T claim(T& at, T value) {
    T held = 0;
    ref<T>(at).compare_exchange_strong(held, value, cuda::memory_order_relaxed);
    return held;
  }
};

/// A thread for each parent.
template <bool General>
__global__ void survey_parents(search_view search, window parents, bool list_goals) {
  const std::size_t parent = thread_index();
  if (parent == parents.size) search.offsets[parent] = 0;
  const bool halts = parent < parents.size && search.survey<device_atomics, General>(parents, parent, list_goals);
  const int halting = __syncthreads_count(halts ? 1 : 0);
  if (threadIdx.x == 0 && halting > 0) device_atomics::add<std::uint64_t>(search.totals->halting, halting);
}

__global__ void cut_batch(search_view search, window parents, std::uint32_t first_parent, std::uint64_t limit,
                          batch* cut) {
  *cut = search.batch_from(parents, first_parent, limit);
}

/// A tile is a warp's worth of successors. A thread finds the parent of one tile's first.
__global__ void find_tile_parents(const std::uint64_t* offsets, batch work, std::span<std::uint32_t> tile_parents) {
  const std::size_t tile = thread_index();
  if (tile >= tile_parents.size()) return;
  tile_parents[tile] = last_at_most(offsets, work.first_parent, work.last_parent, work.first + tile * warp_size);
}

/// Calls `visit(made, parent, successor)` in every lane, for each tile of the warp's. A lane past the batch's end has
/// made nothing; any other has its successor in `next`.
template <bool General, class Visit>
__device__ void for_each_successor(const search_view& search, window parents, const batch& work,
                                   const std::uint32_t* tile_parents, strided<word> next, Visit visit) {
  for (std::size_t i = thread_index(); i - lane_index() < work.size(); i += gridDim.x * blockDim.x) {
    const bool made = i < work.size();
    const std::uint64_t successor = work.first + i;
    const std::size_t tile = i / warp_size;
    const std::uint32_t parent =
        last_at_most(search.offsets, tile_parents[tile], tile_parents[tile + 1] + 1, successor);
    if (made) search.make_successor<device_atomics, General>(parents, parent, successor, next);
    visit(made, parent, successor);
  }
}

/// Stores the states of a whole warp's lanes, with one atomic addition for their numbers, and gives each its slot.
__device__ std::uint32_t store_together(const search_view& search, strided<word> state, bool waiting) {
  const word hashed = waiting ? search.store.hash(state) : 0;
  std::uint32_t slot = search.store.home_slot(hashed);
  while (__any_sync(whole_warp, waiting ? 1 : 0) != 0) {
    const probe_outcome outcome =
        waiting ? search.store.probe<device_atomics>(state, hashed, slot) : probe_outcome::present;
    waiting = outcome == probe_outcome::blocked;
    const unsigned claimed = __ballot_sync(whole_warp, outcome == probe_outcome::claimed ? 1 : 0);
    if (claimed == 0) continue;
    std::uint64_t number = 0;
    if (lane_index() == 0) number = device_atomics::add<std::uint64_t>(search.totals->states, __popc(claimed));
    number = __shfl_sync(whole_warp, number, 0) + __popc(claimed & low_bits(lane_index()));
    if (outcome == probe_outcome::claimed) search.store.publish<device_atomics>(state, hashed, slot, number);
  }
  return slot;
}

/// A thread makes one successor at a time. With 64 registers, a multiprocessor holds 1,024 threads.
template <bool InSharedMemory, bool General>
__global__ void MOST_REGISTERS(64)
    expand_batch(search_view search, window parents, batch work, const std::uint32_t* tile_parents, word* scratch,
                 edge_counting counting) {
  const strided<word> next = own_scratch<InSharedMemory>(scratch);
  std::uint64_t edges = 0;
  for_each_successor<General>(
      search, parents, work, tile_parents, next, [&](bool made, std::uint32_t parent, std::uint64_t successor) {
        const std::uint32_t slot = store_together(search, next, made);
        // Siblings that are all in this tile settle their edges without memory.
        const unsigned alike = __match_any_sync(whole_warp, made ? word{parent} << 32 | slot : ~word{0});
        if (!made || (alike & low_bits(lane_index())) != 0) return;
        const std::uint64_t tile_first = successor - lane_index();
        const bool within_tile = counting == edge_counting::by_sibling_sets && search.offsets[parent] >= tile_first &&
                                 search.offsets[parent + 1] <= tile_first + warp_size;
        if (within_tile || search.is_new_edge<device_atomics>(work, counting, parent, slot)) ++edges;
      });
  add_from_warp(search.totals->edges, edges);
}

template <bool InSharedMemory, bool General>
__global__ void match_batch(search_view search, window parents, batch work, const std::uint32_t* tile_parents,
                            word* scratch, const word* target) {
  const strided<word> next = own_scratch<InSharedMemory>(scratch);
  for_each_successor<General>(search, parents, work, tile_parents, next,
                              [&](bool made, std::uint32_t parent, std::uint64_t successor) {
                                if (made) search.match<device_atomics>(parent, successor, next, target);
                              });
}

__global__ void index_states(store_view store, std::uint64_t states) {
  const std::uint64_t number = thread_index();
  if (number < states) store.index<device_atomics>(number, store.hash(store.state(number)));
}

class gpu_expander final : public expander {
 public:
  gpu_expander(std::uint32_t words_per_state, device& on)
      : device_(on), scratch_(2 * words_per_state, on), cut_(1, on) {}

  std::uint32_t best_batch_size() const override { return 1U << 24; }

  void survey(const search_view& search, window parents, bool list_goals) override {
    launch("surveying states", search.system.general ? survey_parents<true> : survey_parents<false>,
           grid_for(parents.size + 1), device_.queue(), search, parents, list_goals);
    run_cub("numbering successors", device_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, search.offsets, parents.size + 1, device_.queue().get());
    });
  }

  batch batch_from(const search_view& search, window parents, std::uint32_t first_parent,
                   std::uint64_t limit) override {
    launch("cutting a batch", cut_batch, {1, 1}, device_.queue(), search, parents, first_parent, limit, cut_.data());
    return cut_.to_host()[0];
  }

  void expand(const search_view& search, window parents, const batch& work, edge_counting counting) override {
    const auto kernel = search.system.general ? scratch_.choose(expand_batch<true, true>, expand_batch<false, true>)
                                              : scratch_.choose(expand_batch<true, false>, expand_batch<false, false>);
    over_successors(kernel, search, parents, work, counting);
  }

  void match(const search_view& search, window parents, const batch& work, const word* target) override {
    const auto kernel = search.system.general ? scratch_.choose(match_batch<true, true>, match_batch<false, true>)
                                              : scratch_.choose(match_batch<true, false>, match_batch<false, false>);
    over_successors(kernel, search, parents, work, target);
  }

  void index(const store_view& store, std::uint64_t states) override {
    launch("rebuilding its table", index_states, grid_for(states), device_.queue(), store, states);
  }

 private:
  template <class Kernel, class Argument>
  void over_successors(Kernel kernel, const search_view& search, window parents, const batch& work, Argument argument) {
    const device_buffer<std::uint32_t> tile_parents(divide_up(work.size(), warp_size) + 1, device_);
    launch("finding parents", find_tile_parents, grid_for(tile_parents.size()), device_.queue(), search.offsets, work,
           tile_parents.view());
    launch("making successors", kernel, scratch_.grid_for(kernel, work.size()), device_.queue(), search, parents, work,
           tile_parents.data(), scratch_.global(), argument);
  }

  device& device_;
  thread_scratch<word> scratch_;
  device_buffer<batch> cut_;
};

}  // namespace

std::unique_ptr<snp::expander> make_expander(std::uint32_t words_per_state, device& on) {
  return std::make_unique<gpu_expander>(words_per_state, on);
}

}  // namespace spikemine::gpu
