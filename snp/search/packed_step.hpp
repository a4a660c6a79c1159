#pragma once

// A step as a few additions of words. Sending p spikes adds p times a source's row, and a carry out of a count shows
// it to be too narrow.

#include <cstdint>

#include "snp/search/packed.hpp"

namespace spikemine::snp {

/// Makes one successor in the first half of `next`, which has room for two states. The second half gathers what
/// arrives. Calls `on_carry(index, bits)` if counts overflow.
template <bool General, class OnCarry>
class packed_step {
 public:
  HOST_DEVICE packed_step(const packed_system& system, strided<word> next, OnCarry on_carry)
      : system_(system), next_(next), arriving_{&next[system.words], next.stride}, on_carry_(on_carry) {
    for (std::uint32_t index = 0; index < system.words; ++index) arriving_[index] = 0;
  }

  /// With spiking vector number `choice`.
  HOST_DEVICE void take(const word* state, std::uint64_t choice) {
    if constexpr (General) {
      fire_by_mode(state, choice);
    } else {
      for (std::uint32_t index = 0; index < system_.words; ++index)
        next_[index] = fire_word(index, state[index], choice);
    }
    finish(state);
  }

  /// In a standard system, the digits of `choice`, lowest first, pick the rules of the neurons in order. This uses up
  /// those of one word's neurons, and gives the word as they leave it.
  HOST_DEVICE word fire_word(std::uint32_t index, word whole, std::uint64_t& choice) {
    word kept = whole;
    system_.for_each_busy(index, whole, [&](neuron_id id) {
      const packed_source neuron = system_.sources[id];
      neuron_contents own{neuron.count(whole), neuron.steps_left(whole)};
      spike_count sent = 0;
      if (own.is_closed()) {
        own.pending = neuron.pending(whole);
        sent = own.count_down();
      } else {
        const cell open = system_.rules.cells[system_.rules.find_cell(neuron.table, own.count)];
        if (open.choices == 0) return;
        has_chosen_ = has_chosen_ || open.choices > 1;
        sent = own.use(system_.rules.actions[open.first_action + take_digit(choice, open.choices)]);
      }
      kept = (kept & ~neuron.mask()) | neuron.pack(own);
      send(neuron, id, sent);
    });
    return kept;
  }

  HOST_DEVICE bool has_chosen() const { return has_chosen_; }
  HOST_DEVICE std::uint32_t signals() const { return signals_; }

  /// Adds what another step's `fire_word` sent.
  HOST_DEVICE void include(const word* arriving, std::uint32_t signals) {
    signals_ |= signals;
    for (std::uint32_t index = 0; index < system_.words; ++index)
      arriving_[index] = add(index, arriving_[index], arriving[index]);
  }

  /// Once the neurons have fired: the inputs send, and what was sent arrives.
  HOST_DEVICE void finish(const word* state) {
    if (const word position = system_.input_position.read(state); position < system_.inputs.length) {
      if (General && system_.case_values != nullptr) {
        const std::int64_t* values = system_.values_of(state);
        const auto length = static_cast<std::uint32_t>(values[system_.case_row_length - 1]);
        send_inputs(case_inputs{system_.inputs, system_.case_trains, values, length}, position);
      } else {
        send_inputs(system_.inputs, position);
      }
    }
    if constexpr (General) observe();
    system_.remember(next_, signals_, static_cast<signed_count>(General ? shown_ : signals_));
    for (std::uint32_t index = 0; index < system_.words; ++index) {
      const word kept = next_[index];
      if constexpr (General) {
        next_[index] = deliver_general(index, kept);
      } else {
        next_[index] = add(index, kept, arriving_[index] & open_neurons(index, kept));
      }
    }
  }

 private:
  HOST_DEVICE bool is_signed() const { return General && system_.anti_tables != nullptr; }

  /// A case's input may be shorter than the longest, whose end stands for the end of all.
  template <class Inputs>
  HOST_DEVICE void send_inputs(const Inputs& inputs, std::uint32_t position) {
    for (std::uint32_t i = 0; i < system_.inputs.count; ++i) {
      const source_id source = system_.neuron_count + i;
      send(system_.sources[source], source, inputs.sent(i, position));
    }
    system_.input_position.write(next_, position + 1 < inputs.length ? position + 1 : system_.inputs.length);
  }

  HOST_DEVICE void observe() const {
    const word step = system_.steps.read(next_) + 1;
    system_.steps.write(next_, step);
    for (std::uint32_t i = 0; i < system_.observer_count; ++i) {
      const auto [watching, memory] = system_.observers[i];
      const auto shown = static_cast<signed_count>(arriving_[memory.index]);
      memory.write(next_, watching.after(memory.read(next_), step, (signals_ >> i & 1) != 0, shown));
    }
  }

  HOST_DEVICE void fire_by_mode(const word* state, std::uint64_t choice) {
    const packed_neurons neurons(system_, state);
    const auto put = [&](neuron_id id, const neuron_contents& own, spike_count sent) {
      const packed_source& neuron = system_.sources[id];
      next_[neuron.index] = (next_[neuron.index] & ~neuron.mask()) | neuron.pack_general(own);
      send(neuron, id, sent);
    };
    for (std::uint32_t index = 0; index < system_.words; ++index) {
      next_[index] = state[index];
      system_.for_each_busy(index, state[index] & system_.masks[index].timers, [&](neuron_id id) {
        neuron_contents own = system_.sources[id].unpack_general(state[index], is_signed());
        const spike_count sent = own.count_down();
        put(id, own, sent);
      });
    }
    const auto use = [&](packed_neurons::view each, std::uint32_t rule) {
      const spike_count sent = each.contents.use(system_.rules.actions[each.first_action + rule]);
      put(each.id, each.contents, sent);
    };
    const auto wait = [&](packed_neurons::view each) {
      ++each.contents.pending;
      put(each.id, each.contents, 0);
    };
    spiking_vectors(system_.mode, neurons).pick(choice, use, wait);
  }

  HOST_DEVICE void send(const packed_source& source, source_id id, spike_count spikes) {
    if (spikes == 0) return;
    signals_ |= source.signals;
    if (General && system_.train_weights != nullptr) shown_ += spikes * system_.train_weights[id];
    for (std::uint32_t i = source.first_part; i < source.last_part; ++i) {
      const row_part part = system_.parts[i];
      word& sum = arriving_[part.index];
      sum = is_signed() ? sum + part.spikes * static_cast<word>(static_cast<signed_count>(spikes))
                        : add(part.index, sum, part.spikes * spikes);
    }
  }

  HOST_DEVICE word add(std::uint32_t index, word a, word b) const {
    const word sum = a + b;
    if (const word carries = (a ^ b ^ sum) & system_.masks[index].count_ends; carries != 0) on_carry_(index, carries);
    return sum;
  }

  /// Each count on its own, in two's complement. The most negative value counts as an overflow, as it has no opposite.
  HOST_DEVICE word add_signed(std::uint32_t index, word a, word b) const {
    const word signs = system_.masks[index].count_ends >> 1;
    const word digits = system_.masks[index].counts & ~signs;
    const word sum = ((a & ~signs) + (b & ~signs)) ^ ((a ^ b) & signs);
    const word overflows = ((~(a ^ b) & (a ^ sum)) | (sum & ~((sum & digits) + digits))) & signs;
    if (overflows != 0) on_carry_(index, overflows << 1);
    return sum;
  }

  HOST_DEVICE word deliver_general(std::uint32_t index, word kept) const {
    // A signed count has room for all that can reach it in a step. So adding half its range undoes what the negative
    // sums in `arriving_` have borrowed from their neighbours.
    const word signs = is_signed() ? system_.masks[index].count_ends >> 1 : 0;
    const word taken = ((arriving_[index] + signs) ^ signs) & open_neurons(index, kept) & system_.masks[index].counts;
    if (system_.mode.kind == firing_mode::bounded) {
      system_.for_each_busy(index, taken, [&](neuron_id id) {  // its wait starts anew
        kept &= ~system_.sources[id].mask() | system_.masks[index].counts;
      });
    }
    return is_signed() ? add_signed(index, kept, taken) : add(index, kept, taken);
  }

  HOST_DEVICE word open_neurons(std::uint32_t index, word whole) const {
    word open = ~word{0};
    for (word rest = whole & system_.masks[index].timers; rest != 0; rest &= open) {
      open &= ~system_.sources[system_.owner(index, rest)].mask();
    }
    return open;
  }

  const packed_system& system_;
  strided<word> next_;
  strided<word> arriving_;
  OnCarry on_carry_;
  std::uint32_t signals_ = 0;
  spike_count shown_ = 0;
  bool has_chosen_ = false;
};

template <bool General, class OnCarry>
HOST_DEVICE void make_successor(const packed_system& system, const word* state, std::uint64_t choice,
                                strided<word> next, OnCarry on_carry) {
  packed_step<General, OnCarry>(system, next, on_carry).take(state, choice);
}

}  // namespace spikemine::snp
