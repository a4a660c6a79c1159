#include "api/well_counters.hpp"

#include "cuda/wells/counters.hpp"

namespace spikemine {
namespace {

using analysis::lag_peak;
using analysis::peak_finder;
using analysis::tile_counter;
using analysis::model::task_runner;

std::unique_ptr<peak_finder> counter_on(backend& device, const event_stream& stream) {
  if constexpr (cuda_built) {
    if (device.gpu() != nullptr) return gpu::make_peak_finder(stream, *device.gpu(), device.host());
  }
  return analysis::make_peak_finder(stream, device.host());
}

std::unique_ptr<tile_counter> counter_on(backend& device, const analysis::tiled_well& tiled) {
  if constexpr (cuda_built) {
    if (device.gpu() != nullptr) return gpu::make_tile_counter(tiled, *device.gpu(), device.host());
  }
  return analysis::make_tile_counter(tiled, device.host());
}

std::unique_ptr<task_runner> counter_on(backend& device, std::monostate) {
  if constexpr (cuda_built) {
    if (device.gpu() != nullptr) return gpu::make_task_runner(*device.gpu(), device.host());
  }
  return analysis::model::make_task_runner(device.host());
}

/// A counter that is made again on the CPU if the GPU fails.
template <class Counter, class Input>
class resilient : public Counter {
 public:
  resilient(backend& device, const Input& input) : device_(device), input_(input) {}

 protected:
  auto ask(auto question) {
    decltype(question(*counter_)) answer;
    device_.fall_back_to_cpu(
        [&] {
          if (gpu_.get() != device_.gpu()) release();  // another counter has given it up
          gpu_ = device_.shared_gpu();
          if (!counter_) counter_ = counter_on(device_, input_);
          answer = question(*counter_);
        },
        [&] { release(); });
    return answer;
  }

 private:
  void release() {
    counter_.reset();
    gpu_.reset();
  }

  backend& device_;
  const Input& input_;
  std::shared_ptr<gpu::device> gpu_;
  std::unique_ptr<Counter> counter_;
};

class resilient_finder final : public resilient<peak_finder, event_stream> {
 public:
  using resilient::resilient;

  std::vector<lag_peak> find(std::span<const analysis::train> trains, const analysis::peak_search& search) override {
    return ask([&](peak_finder& finder) { return finder.find(trains, search); });
  }
};

class resilient_tile_counter final : public resilient<tile_counter, analysis::tiled_well> {
 public:
  using resilient::resilient;

  std::vector<std::uint32_t> count(std::span<const tick> shifts) override {
    return ask([&](tile_counter& counter) { return counter.count(shifts); });
  }
};

class resilient_task_runner final : public resilient<task_runner, std::monostate> {
 public:
  explicit resilient_task_runner(backend& device) : resilient(device, no_input) {}

  void run(const analysis::model::any_batch& work) override {
    ask([&](task_runner& runner) {
      runner.run(work);
      return true;
    });
  }

 private:
  static constexpr std::monostate no_input{};
};

}  // namespace

analysis::counting_device counters_on(backend& device) {
  return {
      .expect =
          [&](double seconds) {
            device.consider_gpu(seconds);
            return device.gpu() == nullptr;
          },
      .finder_for = [&](const event_stream& stream) { return std::make_unique<resilient_finder>(device, stream); },
      .tile_counter_for =
          [&](const analysis::tiled_well& tiled) { return std::make_unique<resilient_tile_counter>(device, tiled); },
      .tasks = std::make_shared<resilient_task_runner>(device)};
}

}  // namespace spikemine
