#include <spikemine/error.hpp>

#include "cuda/matrix/engine.hpp"
#include "cuda/matrix/scratch.cuh"
#include "snp/check/case_runner.hpp"

namespace spikemine::gpu {
namespace {

using namespace snp;

/// A thread follows one case at a time.
template <bool InSharedMemory, bool General>
__global__ void follow_cases(case_view claim, std::uint64_t first_case, std::span<case_outcome> outcomes,
                             std::uint64_t* others, std::uint32_t* scratch) {
  case_arrays arrays;
  std::uint64_t own_others = 0;
  for (std::size_t i = thread_index(); i < outcomes.size(); i += gridDim.x * blockDim.x) {
    const case_outcome outcome =
        case_run<General>(claim, own_scratch<InSharedMemory>(scratch), arrays).follow(first_case + i, [] {});
    if (outcome == case_outcome::holds) continue;
    outcomes[i] = outcome;
    ++own_others;
  }
  add_from_warp(*others, own_others);
}

class gpu_case_runner final : public case_runner {
 public:
  gpu_case_runner(const case_view& claim, device& on)
      : claim_(claim), device_(on), scratch_(claim.memory_words(), on), others_(1, on) {}

  std::uint32_t least_round() const override {
    const grid whole = scratch_.grid_for(kernel(), UINT32_MAX);
    return whole.blocks * whole.threads_per_block;
  }

  std::uint64_t run(std::uint64_t first_case, std::uint32_t cases, case_outcome* outcomes) override {
    others_.zero();
    launch("following cases", kernel(), scratch_.grid_for(kernel(), cases), device_.queue(), claim_, first_case,
           std::span(outcomes, cases), others_.data(), scratch_.global());
    return others_.to_host()[0];
  }

 private:
  using case_kernel = decltype(&follow_cases<true, true>);

  case_kernel kernel() const {
    return claim_.system.general ? scratch_.choose(follow_cases<true, true>, follow_cases<false, true>)
                                 : scratch_.choose(follow_cases<true, false>, follow_cases<false, false>);
  }

  case_view claim_;
  device& device_;
  thread_scratch<std::uint32_t> scratch_;
  device_buffer<std::uint64_t> others_;
};

}  // namespace

std::unique_ptr<snp::case_runner> make_case_runner(const snp::case_view& claim, device& on) {
  // A warp's arrays interleave, under a 32-bit index.
  if (std::uint64_t{claim.memory_words()} * warp_size > UINT32_MAX)
    throw limit_error("the system has too many neurons for a GPU's thread to follow; give --device cpu");
  return std::make_unique<gpu_case_runner>(claim, on);
}

}  // namespace spikemine::gpu
