#pragma once

// Many computations of a small system, each followed by one thread.

#include <cstdint>
#include <memory>
#include <vector>

#include "snp/run/small_run.hpp"

namespace spikemine::snp {

struct run_summary {
  std::uint32_t number = 0;
  bool has_number = false;
  bool halted = false;
  bool overflowed = false;
};

/// Reads the number that a run generates from its output's train.
class number_reader {
 public:
  HOST_DEVICE explicit number_reader(bool counts_spikes) : counts_spikes_(counts_spikes) {}

  HOST_DEVICE void see(std::uint32_t step, signed_count shown) {
    if (shown <= 0) return;
    if (counts_spikes_) {
      if (number_ <= max_spikes) number_ += shown;
    } else if (first_spike_ == 0) {
      first_spike_ = step;
    } else if (number_ == 0) {
      number_ = step - first_spike_;
    }
  }

  HOST_DEVICE run_summary summary(bool halted, bool overflowed) const {
    return {number_, counts_spikes_ ? halted : number_ > 0, halted,
            overflowed || (counts_spikes_ && number_ > max_spikes)};
  }

 private:
  bool counts_spikes_;
  std::uint32_t first_spike_ = 0;
  std::uint32_t number_ = 0;
};

struct ensemble_view {
  system_view system;
  const std::uint32_t* train_weights;
  std::uint32_t seed;
  std::uint32_t steps;

  /// Takes a fresh computation to its end.
  template <bool General>
  HOST_DEVICE run_summary follow(small_run<General>& computation, std::uint64_t run) const {
    const random_chooser choose(seed, run);
    number_reader output(General && is_asynchronous(system.mode.kind));
    std::uint32_t step = 0;
    while (step < steps && !computation.overflowed() && computation.take_step(step + 1, choose)) {
      output.see(++step, computation.shown());
    }
    return output.summary(computation.halted_after(step), computation.overflowed());
  }

  /// The totals are each neuron's final spikes, each neuron's final anti-spikes, and the lost spikes.
  HOST_DEVICE std::uint32_t total_count() const { return 2 * system.neuron_count + 1; }

  /// Calls `add(place, value)` with what a computation that has ended gives to the totals.
  template <bool General, class Add>
  HOST_DEVICE void add_to_totals(const small_run<General>& computation, Add add) const {
    for (neuron_id neuron = 0; neuron < system.neuron_count; ++neuron) {
      const spike_count count = computation.count(neuron);
      const bool anti = General && count > max_spikes;
      add(neuron, anti ? 0 : count);
      if (General) add(system.neuron_count + neuron, anti ? -count : 0);
    }
    add(2 * system.neuron_count, computation.lost_spikes());
  }
};

class ensemble_runner {
 public:
  virtual ~ensemble_runner() = default;

  /// How many runs keep the device busy.
  virtual std::uint32_t batch_size() const = 0;

  virtual std::vector<run_summary> run(std::uint64_t first_run, std::uint32_t runs) = 0;

  /// Those of `ensemble_view`, over the runs so far.
  virtual std::vector<std::uint64_t> totals() = 0;
};

std::unique_ptr<ensemble_runner> make_cpu_ensemble_runner(const ensemble_view& ensemble, job& host);

}  // namespace spikemine::snp
