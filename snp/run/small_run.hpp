#pragma once

#include <cstdint>

#include "snp/engine/system_view.hpp"

namespace spikemine::snp {

inline constexpr std::uint32_t small_run_words_per_neuron = 4;

/// One computation that one thread follows, visiting every neuron in every step. `General` is `system_view::general`.
template <bool General>
class small_run {
 public:
  /// `train_weights` are those of the output.
  HOST_DEVICE small_run(const system_view& system, const std::uint32_t* train_weights, strided<std::uint32_t> memory)
      : system_(system), train_weights_(train_weights), memory_(memory) {
    for (neuron_id neuron = 0; neuron < system.neuron_count; ++neuron) {
      store(neuron, {system.initial[neuron]});
      inflow(neuron) = 0;
    }
  }

  /// Returns false, having changed nothing, if the system has halted. `choose` is a `random_chooser`, or derived from
  /// one.
  template <class Chooser>
  HOST_DEVICE bool take_step(std::uint32_t step, const Chooser& choose) {
    shown_ = 0;
    return take_step(step, choose, system_.inputs,
                     [&](source_id source, spike_count spikes) { shown_ += spikes * train_weights_[source]; });
  }

  /// The same with other trains. `on_send(source, spikes)` hears of all that is sent, in place of `shown`.
  template <class Chooser, class Inputs, class OnSend>
  HOST_DEVICE bool take_step(std::uint32_t step, const Chooser& choose, const Inputs& inputs, OnSend on_send) {
    const std::uint64_t highest_rank = General ? hold_ballot(step, choose) : 0;
    bool acted = step <= inputs.length;
    for (std::uint32_t i = 0; acted && i < system_.inputs.count; ++i) {
      send(system_.neuron_count + i, inputs.sent(i, step - 1), on_send);
    }
    for (neuron_id neuron = 0; neuron < system_.neuron_count; ++neuron) {
      neuron_contents own{count(neuron), steps_left(neuron), pending(neuron)};
      spike_count sent = 0;
      if (own.is_closed()) {
        sent = own.count_down();
      } else if (const cell open = choices(neuron); open.choices == 0) {
        continue;
      } else if (!General || system_.mode.takes_turn(choose, step, neuron, highest_rank, own)) {
        sent = own.use(system_.rules.actions[open.first_action + choose(step, neuron, open.choices)]);
      }
      acted = true;
      store(neuron, own);
      send(neuron, sent, on_send);
    }
    deliver();
    return acted;
  }

  HOST_DEVICE bool halted_after(std::uint32_t step) const { return step >= system_.inputs.length && is_idle(); }

  /// Whether it has halted, if its inputs are used up.
  HOST_DEVICE bool is_idle() const {
    for (neuron_id neuron = 0; neuron < system_.neuron_count; ++neuron) {
      if (steps_left(neuron) > 0 || choices(neuron).choices > 0) return false;
    }
    return true;
  }

  /// Whether a ballot has had to choose among neurons.
  HOST_DEVICE bool had_tie() const { return had_tie_; }

  HOST_DEVICE spike_count& count(neuron_id neuron) const { return word_of(neuron, 0); }
  /// The output's train, in the last step.
  HOST_DEVICE signed_count shown() const { return static_cast<signed_count>(shown_); }
  HOST_DEVICE bool overflowed() const { return overflowed_; }
  HOST_DEVICE std::uint64_t lost_spikes() const { return lost_spikes_; }

 private:
  HOST_DEVICE std::uint32_t& word_of(neuron_id neuron, std::uint32_t part) const {
    return memory_[neuron * small_run_words_per_neuron + part];
  }
  HOST_DEVICE spike_count& inflow(neuron_id neuron) const { return word_of(neuron, 1); }
  HOST_DEVICE std::uint32_t& steps_left(neuron_id neuron) const { return word_of(neuron, 2); }
  HOST_DEVICE spike_count& pending(neuron_id neuron) const { return word_of(neuron, 3); }

  HOST_DEVICE void store(neuron_id neuron, const neuron_contents& own) const {
    count(neuron) = own.count;
    steps_left(neuron) = own.steps_left;
    pending(neuron) = own.pending;
  }

  HOST_DEVICE cell choices(neuron_id neuron) const {
    return system_.rules.choices<General>(system_.list_of[neuron], count(neuron));
  }

  HOST_DEVICE std::uint64_t hold_ballot(std::uint32_t step, const random_chooser& choose) {
    const mode_view& mode = system_.mode;
    const auto can_fire = [&](neuron_id neuron) { return steps_left(neuron) == 0 && choices(neuron).choices > 0; };
    for (std::uint32_t group = 0; group < mode.group_count; ++group) {
      mode.poll(group, choose, step, can_fire, [&](neuron_id neuron, std::uint32_t note) { pending(neuron) = note; });
    }
    std::uint64_t highest = 0;
    bool tied = false;
    for (neuron_id neuron = 0; is_sequential(mode.kind) && neuron < system_.neuron_count; ++neuron) {
      const std::uint64_t rank = can_fire(neuron) ? mode.rank(choose, step, neuron, count(neuron)) : 0;
      if (rank != 0 && rank >> 32 >= highest >> 32) tied = rank >> 32 == highest >> 32;
      if (rank > highest) highest = rank;
    }
    had_tie_ = had_tie_ || (tied && mode.fires_only_one());
    return highest;
  }

  template <class OnSend>
  HOST_DEVICE void send(source_id source, spike_count spikes, OnSend on_send) {
    if (spikes == 0) return;
    on_send(source, spikes);
    const std::uint32_t end = system_.synapse_starts[source + 1];
    for (std::uint32_t i = system_.synapse_starts[source]; i < end; ++i) {
      inflow(system_.targets[i]) += spikes * system_.weight(i);
    }
  }

  HOST_DEVICE void deliver() {
    for (neuron_id neuron = 0; neuron < system_.neuron_count; ++neuron) {
      const spike_count arrived = inflow(neuron);
      const spike_count taken = steps_left(neuron) == 0 ? arrived : 0;
      inflow(neuron) = 0;
      lost_spikes_ += General ? held_in(arrived - taken) : arrived - taken;
      overflowed_ |= overflows<General>(count(neuron), taken);
      count(neuron) += taken;
      if (General && taken != 0) pending(neuron) = 0;  // its wait starts anew
    }
  }

  const system_view& system_;
  const std::uint32_t* train_weights_;
  strided<std::uint32_t> memory_;
  spike_count shown_ = 0;
  bool overflowed_ = false;
  bool had_tie_ = false;
  std::uint64_t lost_spikes_ = 0;
};

}  // namespace spikemine::snp
