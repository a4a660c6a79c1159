#pragma once

// One computation of a large system, by sending only changes.
//
// A neuron keeps what it receives and what it sends in each step, and tells its targets only when the latter changes.
// One whose next step would repeat its last sleeps until a change arrives. A visit in step t first takes in the spikes
// of step t - 1, and then fires; so a step needs one barrier, and after it `count` is the configuration before step t.
// A mode with a ballot holds that before the visits, with a barrier of its own.

#include <cstdint>
#include <memory>
#include <vector>

#include "snp/engine/system_view.hpp"

namespace spikemine::snp {

struct alignas(16) neuron_state {
  spike_count count;
  spike_count inflow;
  spike_count consumed;
  spike_count sent;
};

struct alignas(8) countdown {
  std::uint32_t steps_left;
  spike_count pending;
};

/// What must be known of a source without reading its state.
enum status_bit : std::uint8_t {
  awake = 1,   // it needs its next visit even if no change arrives
  active = 2,  // it keeps the system from halting
  closed = 4,
  recorded = 8,     // an output
  environment = 16  // it keeps no spikes
};

/// A step in the high half and a neuron in the low, so that the earliest event is the least.
using step_and_neuron = unsigned long long;
inline constexpr step_and_neuron never = ~step_and_neuron{0};

struct run_totals {
  unsigned long long lost_spikes = 0;
  step_and_neuron first_loss = never;
  step_and_neuron first_overflow = never;
  std::uint32_t last_active_step = 0;
};

struct visit_result {
  std::uint8_t status = 0;
  bool overflowed = false;
  /// In what the source sends, modulo 2^32.
  spike_count change = 0;
  spike_count lost = 0;
};

struct step_place {
  std::uint32_t step = 0;
  /// It counts the steps of this call of `advance`.
  std::uint32_t row = 0;
  /// What the ballot of a sequential mode found.
  std::uint64_t highest_rank = 0;
};

struct run_view {
  system_view system;
  random_chooser choose;
  neuron_state* states;
  countdown* countdowns;
  std::uint8_t* statuses;

  std::uint32_t output_count;
  const neuron_id* outputs;
  /// A row of outputs for each step of one call of `advance`.
  spike_count* trains;

  HOST_DEVICE void reset(source_id source) const {
    const bool is_neuron = source < system.neuron_count;
    states[source] = {is_neuron ? system.initial[source] : 0, 0, 0, 0};
    if (system.general && is_neuron) countdowns[source] = {0, 0};
  }

  // The ballot changes no state. `inflow_change` is what the visit will be given.

  /// 0 for a source that cannot fire.
  HOST_DEVICE std::uint64_t rank(source_id source, std::uint32_t step, spike_count inflow_change) const {
    const spike_count count = count_to_fire(source, inflow_change);
    return count == 0 ? 0 : system.mode.rank(choose, step, source, count);
  }

  template <class InflowChange>
  HOST_DEVICE void poll(std::uint32_t group, std::uint32_t step, InflowChange inflow_change) const {
    system.mode.poll(
        group, choose, step, [&](neuron_id neuron) { return count_to_fire(neuron, inflow_change(neuron)) != 0; },
        [&](neuron_id neuron, std::uint32_t note) { countdowns[neuron].pending = note; });
  }

  template <bool General>
  HOST_DEVICE visit_result visit(source_id source, step_place when, std::uint8_t status,
                                 spike_count inflow_change) const {
    neuron_state now = states[source];
    const spike_count sent_before = now.sent;
    now.inflow += inflow_change;
    now.count -= now.consumed;
    now.consumed = now.sent = 0;
    visit_result result;
    if (source >= system.neuron_count) {
      now.sent = system.inputs.sent(source - system.neuron_count, when.step - 1);
      result.status = when.step <= system.inputs.length ? awake | active : 0;
    } else if ((status & closed) != 0) {
      result.lost = General ? held_in(now.inflow) : now.inflow;
      result.status = count_down(countdowns[source], now);
    } else if ((status & environment) == 0) {
      result.overflowed = overflows<General>(now.count, now.inflow);
      now.count += now.inflow;
      result.status = fire<General>(source, when, now);
    }
    result.status |= status & (recorded | environment);
    if ((status & recorded) != 0) {
      const std::uint32_t column = last_at_most(outputs, 0, output_count, source);
      trains[std::size_t{when.row} * output_count + column] = (status & environment) != 0 ? now.inflow : now.sent;
      result.status |= awake;
    }
    result.change = now.sent - sent_before;
    states[source] = now;
    return result;
  }

 private:
  /// The count that the next visit will find, if a rule applies to it; otherwise 0.
  HOST_DEVICE spike_count count_to_fire(source_id source, spike_count inflow_change) const {
    if (source >= system.neuron_count || (statuses[source] & closed) != 0) return 0;
    const neuron_state now = states[source];
    const spike_count count = now.count - now.consumed + now.inflow + inflow_change;
    return system.rules.choices<true>(system.list_of[source], count).choices > 0 ? count : 0;
  }

  HOST_DEVICE static std::uint8_t count_down(countdown& timer, neuron_state& now) {
    neuron_contents own{now.count, timer.steps_left, timer.pending};
    now.sent = own.count_down();
    timer = {own.steps_left, own.pending};
    return own.is_closed() ? awake | active | closed : awake | active;
  }

  template <bool General>
  HOST_DEVICE std::uint8_t fire(neuron_id neuron, step_place when, neuron_state& now) const {
    const cell open = system.rules.choices<General>(system.list_of[neuron], now.count);
    if (open.choices == 0) return now.inflow == 0 ? 0 : awake;
    const bool synchronous = !General || system.mode.kind == firing_mode::synchronous;
    neuron_contents own{now.count};
    if (!synchronous && (system.mode.kind != firing_mode::bounded || now.inflow == 0)) {
      own.pending = countdowns[neuron].pending;
    }
    if (synchronous || system.mode.takes_turn(choose, when.step, neuron, when.highest_rank, own)) {
      now.sent = own.use(system.rules.actions[open.first_action + choose(when.step, neuron, open.choices)]);
      now.consumed = now.count - own.count;
    }
    if (!synchronous || own.is_closed()) countdowns[neuron] = {own.steps_left, own.pending};
    if (own.is_closed()) return awake | active | closed;
    return synchronous && open.choices == 1 && now.consumed == now.inflow ? active : awake | active;
  }
};

/// Notes what a visit in `step` found out about the step before it.
HOST_DEVICE inline void note_trouble(run_totals& totals, const visit_result& visited, std::uint32_t step,
                                     neuron_id neuron) {
  const step_and_neuron event = step_and_neuron{step - 1} << 32 | neuron;
  totals.lost_spikes += visited.lost;
  if (visited.lost > 0 && event < totals.first_loss) totals.first_loss = event;
  if (visited.overflowed && event < totals.first_overflow) totals.first_overflow = event;
}

enum class neuron_quantity { count, sent };

/// Visits the sources of a `run_view`, whose states it has reset.
class stepper {
 public:
  virtual ~stepper() = default;

  /// Takes up to `steps` steps, and none after one in which nothing was active. The totals are those of the whole run.
  virtual run_totals advance(std::uint32_t first_step, std::uint32_t steps) = 0;

  /// By neuron.
  virtual std::vector<spike_count> read(neuron_quantity quantity) = 0;
};

std::unique_ptr<stepper> make_cpu_stepper(const run_view& run, job& host);

}  // namespace spikemine::snp
