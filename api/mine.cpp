#include <spikemine/mine.hpp>

#include "api/engines.hpp"
#include "api/sharing.hpp"
#include "mining/forecast.hpp"
#include "mining/level_wise.hpp"

namespace spikemine {
namespace {

/// Counts on the CPU until the rest of the search would repay starting the GPU. Engines keep nothing from one batch to
/// the next, so the change can come at any.
class automatic_counter final : public candidate_counter {
 public:
  automatic_counter(backend& where, forecast& ahead, const event_stream& stream, counter_factory make)
      : where_(where), ahead_(ahead), stream_(stream), make_(std::move(make)) {}

  bool narrow(const candidate_level& level) override {
    if (where_.undecided()) consider_gpu(ahead_.seconds_to_narrow(stream_, level));
    // A GPU that fails may have narrowed a part, which stands.
    const bool was_on_gpu = where_.gpu() != nullptr;
    const bool narrowed = ask([&](candidate_counter& counter) { return counter.narrow(level); });
    return narrowed || (was_on_gpu && where_.gpu() == nullptr);
  }

  batch_result count(const candidate_batch& batch) override {
    if (where_.undecided()) consider_gpu(ahead_.seconds_from(stream_, batch));
    return ask([&](candidate_counter& counter) { return counter.count(batch); });
  }

 private:
  void consider_gpu(double seconds_on_cpu) {
    where_.consider_gpu(seconds_on_cpu);
    if (where_.gpu() != nullptr) counter_.reset();
  }

  template <class Question>
  std::invoke_result_t<Question, candidate_counter&> ask(Question question) {
    std::invoke_result_t<Question, candidate_counter&> answer{};
    where_.fall_back_to_cpu(
        [&] {
          if (!counter_) counter_ = make_(stream_);
          answer = question(*counter_);
        },
        [&] { counter_.reset(); });
    return answer;
  }

  backend& where_;
  forecast& ahead_;
  const event_stream& stream_;
  counter_factory make_;
  std::unique_ptr<candidate_counter> counter_;
};

}  // namespace

mining_result mine_on(backend& where, const recording& spikes, const mining_options& options,
                      const engine_tuning& tuning) {
  where.await_gpu();
  if (where.shares()) return mine_on_both(where, spikes, options, tuning);
  forecast ahead(options, spikes.size(), where.host().threads().size());
  const counter_factory on_device = [&](const event_stream& stream) {
    return counter_on(where, stream, options, tuning);
  };
  const counter_factory on_best_device = [&](const event_stream& stream) {
    return std::make_unique<automatic_counter>(where, ahead, stream, on_device);
  };
  mined_episodes mined;
  run_report run = where.run(std::string(name_of(options.engine)), [&] {
    mined = mine_level_wise(spikes, options, where.undecided() ? on_best_device : on_device, where.host());
  });
  return {std::move(mined.episodes), std::move(mined.levels), std::move(run)};
}

mining_result mine(const recording& spikes, const mining_options& options, const execution& where) {
  check_options(options);
  backend chosen(where, backend::reach::both_devices);
  return mine_on(chosen, spikes, options);
}

}  // namespace spikemine
