#include "snp/run/ensemble_runner.hpp"

#include <algorithm>

#include "core/raw_vector.hpp"

namespace spikemine::snp {
namespace {

class cpu_ensemble_runner final : public ensemble_runner {
 public:
  cpu_ensemble_runner(const ensemble_view& ensemble, job& host)
      : ensemble_(ensemble),
        threads_(host.threads()),
        totals_(threads_.size(), std::vector<std::uint64_t>(ensemble.total_count())) {}

  std::uint32_t batch_size() const override { return 256 * threads_.size(); }

  std::vector<run_summary> run(std::uint64_t first_run, std::uint32_t runs) override {
    std::vector<run_summary> summaries(runs);
    threads_.for_ranges(runs, 8, [&](std::size_t begin, std::size_t end, unsigned worker) {
      const std::span<run_summary> own = std::span(summaries).subspan(begin, end - begin);
      if (ensemble_.system.general) {
        follow<true>(first_run + begin, own, totals_[worker]);
      } else {
        follow<false>(first_run + begin, own, totals_[worker]);
      }
    });
    return summaries;
  }

  std::vector<std::uint64_t> totals() override {
    std::vector<std::uint64_t> all(totals_[0].size());
    for (const auto& part : totals_) std::ranges::transform(all, part, all.begin(), std::plus{});
    return all;
  }

 private:
  template <bool General>
  void follow(std::uint64_t first_run, std::span<run_summary> summaries, std::vector<std::uint64_t>& totals) const {
    const ensemble_view ensemble = ensemble_;
    raw_vector<std::uint32_t> memory(std::size_t{ensemble.system.neuron_count} * small_run_words_per_neuron);
    for (std::size_t i = 0; i < summaries.size(); ++i) {
      small_run<General> computation(ensemble.system, ensemble.train_weights, {memory.data(), 1});
      summaries[i] = ensemble.follow(computation, first_run + i);
      ensemble.add_to_totals(computation, [&](std::uint32_t place, std::uint64_t value) { totals[place] += value; });
    }
  }

  ensemble_view ensemble_;
  thread_pool& threads_;
  std::vector<std::vector<std::uint64_t>> totals_;  // by worker
};

}  // namespace

std::unique_ptr<ensemble_runner> make_cpu_ensemble_runner(const ensemble_view& ensemble, job& host) {
  return std::make_unique<cpu_ensemble_runner>(ensemble, host);
}

}  // namespace spikemine::snp
