#include "api/well_counters.hpp"

#include "cuda/wells/counters.hpp"

namespace spikemine {
namespace {

using analysis::lag_peak;
using analysis::peak_finder;

class resilient_finder final : public peak_finder {
 public:
  resilient_finder(backend& device, const event_stream& stream) : device_(device), stream_(stream) {}

  std::vector<lag_peak> find(std::span<const analysis::train> trains, const analysis::peak_search& search) override {
    std::vector<lag_peak> peaks;
    device_.fall_back_to_cpu(
        [&] {
          if (!finder_) finder_ = make_finder();
          peaks = finder_->find(trains, search);
        },
        [&] { finder_.reset(); });
    return peaks;
  }

 private:
  std::unique_ptr<peak_finder> make_finder() const {
    if constexpr (cuda_built) {
      if (device_.gpu() != nullptr) return gpu::make_peak_finder(stream_, *device_.gpu(), device_.host());
    }
    return analysis::make_peak_finder(stream_, device_.host());
  }

  backend& device_;
  const event_stream& stream_;
  std::unique_ptr<peak_finder> finder_;
};

}  // namespace

analysis::counting_device counters_on(backend& device) {
  return {.expect = [&](double seconds) { device.consider_gpu(seconds); },
          .finder_for = [&](const event_stream& stream) { return std::make_unique<resilient_finder>(device, stream); }};
}

}  // namespace spikemine
