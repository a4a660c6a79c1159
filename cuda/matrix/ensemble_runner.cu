#include <algorithm>

#include "cuda/matrix/engine.hpp"
#include "cuda/matrix/scratch.cuh"
#include "snp/run/ensemble_runner.hpp"

namespace spikemine::gpu {
namespace {

using namespace snp;

/// A thread follows one run at a time.
template <bool InSharedMemory, bool General>
__global__ void follow_runs(ensemble_view ensemble, std::uint64_t first_run, std::span<run_summary> summaries,
                            std::uint64_t* totals, std::uint32_t* scratch) {
  for (std::size_t i = thread_index(); i - lane_index() < summaries.size(); i += gridDim.x * blockDim.x) {
    small_run<General> computation(ensemble.system, ensemble.train_weights, own_scratch<InSharedMemory>(scratch));
    const bool wanted = i < summaries.size();
    if (wanted) summaries[i] = ensemble.follow(computation, first_run + i);
    ensemble.add_to_totals(computation, [&](std::uint32_t place, std::uint64_t value) {
      add_from_warp(totals[place], wanted ? value : 0);
    });
  }
}

class gpu_ensemble_runner final : public ensemble_runner {
 public:
  gpu_ensemble_runner(const ensemble_view& ensemble, device& on)
      : ensemble_(ensemble),
        device_(on),
        scratch_(ensemble.system.neuron_count * small_run_words_per_neuron, on),
        totals_(ensemble.total_count(), on) {
    totals_.zero();
  }

  std::uint32_t batch_size() const override {
    return std::clamp<std::uint64_t>(device_.memory().available() / 2 / sizeof(run_summary), 1, 1U << 20);
  }

  std::vector<run_summary> run(std::uint64_t first_run, std::uint32_t runs) override {
    const device_buffer<run_summary> summaries(runs, device_);
    const auto kernel = ensemble_.system.general ? scratch_.choose(follow_runs<true, true>, follow_runs<false, true>)
                                                 : scratch_.choose(follow_runs<true, false>, follow_runs<false, false>);
    launch("following runs", kernel, scratch_.grid_for(kernel, runs), device_.queue(), ensemble_, first_run,
           summaries.view(), totals_.data(), scratch_.global());
    return summaries.to_host();
  }

  std::vector<std::uint64_t> totals() override { return totals_.to_host(); }

 private:
  ensemble_view ensemble_;
  device& device_;
  thread_scratch<std::uint32_t> scratch_;
  device_buffer<std::uint64_t> totals_;
};

}  // namespace

std::unique_ptr<snp::ensemble_runner> make_ensemble_runner(const snp::ensemble_view& ensemble, device& on) {
  return std::make_unique<gpu_ensemble_runner>(ensemble, on);
}

}  // namespace spikemine::gpu
