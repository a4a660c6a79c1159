#include "mining/shared_counter.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <spikemine/error.hpp>

#include "core/random.hpp"
#include "mining/batch_part.hpp"
#include "mining/engine_table.hpp"
#include "mining/lists/lists.hpp"

namespace spikemine {
namespace {

/// About what the CPU takes to join in: its own index, its threads and their tables, all in memory never touched.
constexpr double cpu_start_seconds = 0.01;

/// Weighing every family of a large batch would take a good part of what the GPU takes to count it.
constexpr double most_weighed_families = 8192;

/// A batch in the units of the saved lines, which must carry over from one recording to another.
struct batch_work {
  by_device units;
  /// How many times the GPU pays its fixed cost.
  double gpu_starts = 1;
};

batch_work work_in(const candidate_batch& batch, const event_stream& stream, mining_engine engine) {
  const double sampled = std::min(most_weighed_families / batch.families.size(), 1.0);
  const batch_part sample(batch, 0, sampled);
  const engine_traits& traits = traits_of(engine);
  const double cpu_units = traits.cpu_seconds(stream, sample.batch()) / sampled;
  return {.units = {.cpu = cpu_units, .gpu = traits.gpu_units != nullptr ? traits.gpu_units(stream, batch) : cpu_units},
          .gpu_starts = traits.gpu_start_is_per_spike ? static_cast<double>(stream.size()) : 1};
}

split_costs scaled(split_costs costs, by_device fixed, by_device per_unit) {
  for (device_costs* each : {&costs.alone, &costs.together}) {
    each->cpu = {each->cpu.fixed * fixed.cpu, each->cpu.per_unit * per_unit.cpu};
    each->gpu = {each->gpu.fixed * fixed.gpu, each->gpu.per_unit * per_unit.gpu};
  }
  return costs;
}

/// The engines of one stream. Each is built when it first gets work, so a device that gets none costs nothing.
class engine_pair {
 public:
  engine_pair(const engine_sites& sites, const event_stream& stream) : sites_(sites), stream_(stream) {}

  /// Builds the engines that these shares need.
  void prepare(by_device shares) {
    if (shares.gpu > 0 && !gpu_) gpu_ = sites_.on_gpu(stream_);
    const counter_factory& site = shares.gpu > 0 ? sites_.on_cpu_beside_gpu : sites_.on_cpu;
    if (shares.cpu == 0 || cpu_site_ == &site) return;
    cpu_.reset();  // the budget holds one index
    cpu_ = site(stream_);
    cpu_site_ = &site;
  }

  /// With an engine that has counted before, and the GPU's if both have.
  bool narrow(const candidate_level& level) { return (gpu_ ? gpu_ : cpu_)->narrow(level); }

  /// Counts those shares of the batch with the prepared engines, and gives each device's seconds.
  by_device count(const candidate_batch& batch, by_device shares, splitter& runner, batch_result& result) {
    batch_result from_cpu;
    const auto part_for = [&batch](candidate_counter* engine, batch_result* found) {
      return [&batch, engine, found](double begin, double end) {
        *found = begin == 0 && end == 1 ? engine->count(batch) : batch_part(batch, begin, end).count_with(*engine);
      };
    };
    result = {};
    const auto on_cpu = part_for(cpu_.get(), &from_cpu);
    const by_device seconds = runner.run({on_cpu, on_cpu, part_for(gpu_.get(), &result)}, shares);
    if (shares.cpu == 0) return seconds;

    std::vector<counted_candidate> frequent(result.frequent.size() + from_cpu.frequent.size());
    std::ranges::merge(result.frequent, from_cpu.frequent, frequent.begin(), {}, &counted_candidate::number,
                       &counted_candidate::number);
    result.frequent = std::move(frequent);
    result.removed_by_preelim += from_cpu.removed_by_preelim;
    if (result.engine.empty()) result.engine = from_cpu.engine;
    return seconds;
  }

 private:
  const engine_sites& sites_;
  const event_stream& stream_;
  std::unique_ptr<candidate_counter> gpu_;
  std::unique_ptr<candidate_counter> cpu_;
  const counter_factory* cpu_site_ = nullptr;
};

/// 32 channels that fire together in 200 bursts, with some 30 spikes to a window of 5 ms.
recording bursting_channels() {
  constexpr std::size_t channel_count = 32;
  std::vector<channel> channels(channel_count);
  for (std::size_t i = 0; i < channel_count; ++i) channels[i].label = std::to_string(i);
  random_source random(1);
  std::vector<tick> times(200'000);
  std::vector<channel_id> ids(times.size());
  for (std::size_t i = 1; i < times.size(); ++i) {
    times[i] = times[i - 1] + (i % 1000 == 0 ? second : random.between(1, millisecond / 3));
    ids[i] = random.below(channel_count);
  }
  return {std::move(channels), std::move(times), std::move(ids)};
}

/// Leads a search to its candidates of size 4, a million of them, and times the engines on parts of that batch.
class timing_counter final : public candidate_counter {
 public:
  timing_counter(const engine_sites& sites, const event_stream& stream, job& host, std::optional<split_costs>& costs)
      : sites_(sites), stream_(stream), host_(host), costs_(costs) {}

  batch_result count(const candidate_batch& batch) override {
    if (batch.stem_size() < 3) return make_list_counter(stream_, {}, host_)->count(batch);
    if (batch.families.size() < batch.tree.back().size())
      throw limit_error("the memory budget is too small to time the devices");
    costs_ = measure(batch);
    return {};
  }

 private:
  split_costs measure(const candidate_batch& batch) const {
    static constexpr std::array sizes{1.0 / 1024, 1.0 / 256, 1.0 / 64, 1.0 / 16, 1.0 / 4, 1.0};
    engine_pair engines(sites_, stream_);
    splitter runner;
    batch_result unused;
    const auto run = [&](by_device shares) {
      host_.progress("timing the CPU and the GPU, which is done only once");
      engines.prepare(shares);
      return engines.count(batch, shares, runner, unused);
    };
    const batch_work work = work_in(batch, stream_, sites_.engine);
    return scaled(measure_costs(run, {.sizes = sizes, .grain = sizes[0] / 2, .runs = 1, .long_seconds = 0.025}),
                  {1, 1 / work.gpu_starts}, {1 / work.units.cpu, 1 / work.units.gpu});
  }

  const engine_sites& sites_;
  const event_stream& stream_;
  job& host_;
  std::optional<split_costs>& costs_;
};

}  // namespace

split_costs measure_engine_costs(const engine_sites& sites, job& host) {
  // About half of the candidates of size 4 reach this count, so neither pruning nor its absence is all that is timed.
  const mining_options options{.gaps = {{0, 5 * millisecond}}, .min_count = 900, .max_size = 4, .repeats = true};
  std::optional<split_costs> costs;
  const auto timer = [&](const event_stream& stream) {
    return std::make_unique<timing_counter>(sites, stream, host, costs);
  };
  mine_level_wise(bursting_channels(), options, timer, host);
  return costs.value();
}

class shared_search::counter final : public candidate_counter {
 public:
  counter(shared_search& search, const event_stream& stream)
      : search_(search), stream_(stream), engines_(search.sites_, stream) {}

  bool narrow(const candidate_level& level) override { return engines_.narrow(level); }

  batch_result count(const candidate_batch& batch) override {
    const batch_work work = work_in(batch, stream_, search_.sites_.engine);
    const split_costs lines = scaled(search_.costs_, {1, work.gpu_starts}, work.units);
    const by_device shares = search_.shares_for(lines);
    engines_.prepare(shares);
    batch_result result;
    search_.learn(lines, shares, engines_.count(batch, shares, search_.splitter_, result));
    search_.work_done_ += work.units.cpu;
    search_.work_on_cpu_ += work.units.cpu * shares.cpu;
    return result;
  }

 private:
  shared_search& search_;
  const event_stream& stream_;
  engine_pair engines_;
};

std::unique_ptr<candidate_counter> shared_search::counter_for(const event_stream& stream) {
  return std::make_unique<counter>(*this, stream);
}

by_device shared_search::shares_for(split_costs batch) {
  const by_device paces{cpu_pace_.ratio(), gpu_pace_.ratio()};
  batch = scaled(batch, paces, paces);
  const work_split plan = plan_split(batch, 1, cpu_start_seconds);
  if (plan.units.gpu > 0) return plan.units;
  // The GPU is already started, so it keeps the small batches until the CPU would have repaid its own start.
  cpu_lead_seconds_ += batch.alone.gpu.seconds(1) - plan.seconds;
  return cpu_lead_seconds_ < cpu_start_seconds ? by_device{.gpu = 1} : plan.units;
}

void shared_search::learn(const split_costs& batch, by_device shares, by_device seconds) {
  const device_costs& lines = shares.cpu > 0 && shares.gpu > 0 ? batch.together : batch.alone;
  cpu_pace_.add(lines.cpu.seconds(shares.cpu), seconds.cpu);
  gpu_pace_.add(lines.gpu.seconds(shares.gpu), seconds.gpu);
}

}  // namespace spikemine
