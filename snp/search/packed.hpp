#pragma once

// A system packed to match its states, and what one can see in a state.

#include <cstdint>

#include "snp/conditions/formula.hpp"
#include "snp/conditions/trains.hpp"
#include "snp/search/fields.hpp"
#include "snp/search/spiking_vectors.hpp"

namespace spikemine::snp {

/// Where an observer keeps its memory. One that reads a train has a word of its own, into which the rows send.
struct packed_observer {
  observer watching;
  field memory;
};

struct state_survey {
  /// One for each spiking vector, although some may be equal.
  std::uint64_t successors = 0;
  bool halting = false;
};

struct packed_system {
  std::uint32_t words;
  std::uint32_t neuron_count;
  const packed_source* sources;
  const row_part* parts;
  const word_masks* masks;
  /// The neuron of each bit of a state.
  const neuron_id* owners;
  rule_tables_view rules;
  inputs_view inputs;
  field input_position;

  /// Whether the system or the question needs the general code. It must be the `General` of each call.
  bool general;
  /// The question's `history::reads_time`.
  bool reads_time;
  mode_view mode;
  /// Each neuron's table over anti-spikes; null unless the system has those.
  const marked_table* anti_tables;

  // What a question remembers of the past. A search that does not ask has no bits for them.
  /// The signals so far.
  field fired;
  /// The steps so far in which the output spiked.
  field spikes_seen;
  /// The steps from the first of those to the second, or to now. Without `spikes_seen`, the output's spikes so far.
  field number;
  /// A computation ends with this many spikes seen, or once its number must pass the largest.
  std::uint32_t last_spike;
  std::uint32_t largest_number;
  /// The output's; null unless a number is read from a general system.
  const std::uint32_t* train_weights;

  // Only the general code keeps up the steps, observers other than `fires`, and cases.
  field steps;
  std::uint32_t observer_count;
  const packed_observer* observers;
  /// As in `case_batch`; null if there is none.
  field case_number;
  std::uint32_t case_row_length;
  const std::int64_t* case_values;
  const computed_train* case_trains;

  formula_view goal;
  bool goal_halts;

  /// Of the highest of some bits in a word.
  HOST_DEVICE neuron_id owner(std::uint32_t index, word bits) const { return owners[index * 64 + highest_bit(bits)]; }

  /// Calls `visit(neuron)` for each neuron that has rules, and bits set in this word of a state, in order.
  template <class Visit>
  HOST_DEVICE void for_each_busy(std::uint32_t index, word whole, Visit visit) const {
    const word tops = masks[index].tops;
    const word below = masks[index].below_tops;
    // Any lower bit of a neuron carries into its highest.
    for (word busy = (((whole & below) + below) | whole) & tops; busy != 0; busy ^= word{1} << highest_bit(busy)) {
      visit(owner(index, busy));
    }
  }

  /// Calls `mark(place)` for each cell that is used.
  template <bool General, class Mark>
  HOST_DEVICE state_survey survey(const word* state, Mark mark) const;

  /// In a standard system, the spiking vectors of one word's neurons; 0 if none of them acts.
  template <class Mark>
  HOST_DEVICE std::uint64_t survey_word(std::uint32_t index, word whole, Mark mark) const {
    std::uint64_t vectors = 1;
    bool acts = (whole & masks[index].timers) != 0;
    for_each_busy(index, whole, [&](neuron_id id) {
      const packed_source neuron = sources[id];
      if (neuron.steps_left(whole) > 0) return;
      const std::uint32_t found = rules.find_cell(neuron.table, neuron.count(whole));
      const std::uint32_t choices = rules.cells[found].choices;
      if (choices == 0) return;
      acts = true;
      vectors = vectors * choices < successor_limit ? vectors * choices : successor_limit;
      mark(neuron.mark_offset + found);
    });
    return acts ? vectors : 0;
  }

  /// The same for a whole state, given `of_word(index)` for each word.
  template <class OfWord>
  HOST_DEVICE std::uint64_t survey_words(const word* state, OfWord of_word) const {
    std::uint64_t vectors = input_position.read(state) < inputs.length ? 1 : 0;
    for (std::uint32_t index = 0; index < words; ++index) {
      const std::uint64_t own = of_word(index);
      if (own != 0) vectors = vectors <= 1 ? own : limited_product(vectors, own);
    }
    return vectors;
  }

  HOST_DEVICE state_survey survey_of(const word* state, std::uint64_t vectors) const {
    return {is_dead_end(state) ? 0 : vectors, vectors == 0};
  }

  HOST_DEVICE const std::int64_t* values_of(const word* state) const {
    return case_values + case_number.read(state) * case_row_length;
  }

  HOST_DEVICE formula_value evaluate_goal(const word* state, bool halting) const {
    return goal.evaluate([&](instruction each) -> formula_value {
      if (each.kind == opcode::variable) return {values_of(state)[each.operand]};
      if (each.kind == opcode::step) return {static_cast<std::int64_t>(steps.read(state))};
      if (each.kind == opcode::halting) return {halting ? 1 : 0};
      if (each.kind == opcode::observed) {
        const packed_observer own = observers[each.operand];
        return own.watching.value_of(own.memory.read(state));
      }
      const packed_source& neuron = sources[each.operand];
      return {static_cast<signed_count>(neuron.unpack_general(state[neuron.index], anti_tables != nullptr).count)};
    });
  }

  /// So is a state in which the condition has a fault, which the host then reports.
  HOST_DEVICE bool is_goal(const word* state, bool halting) const {
    if (goal_halts && !halting) return false;
    if (spikes_seen.bits > 0) return spikes_seen.read(state) == 2;
    if (number.bits > 0) return number.read(state) <= largest_number;
    if (goal.empty()) return true;
    const formula_value met = evaluate_goal(state, halting);
    return met.failed() || met.value != 0;
  }

  /// Notes a step in the state that it leads to. `shown` is the output's train in that step.
  HOST_DEVICE void remember(strided<word> next, std::uint32_t signals, signed_count shown) const {
    if (fired.bits > 0) fired.write(next, fired.read(next) | signals);
    if (number.bits == 0) return;
    if (spikes_seen.bits == 0) {
      const word total = number.read(next) + (shown > 0 ? shown : 0);
      return number.write(next, total > largest_number ? largest_number + word{1} : total);
    }
    const word seen = spikes_seen.read(next);
    if (seen == 1) number.write(next, number.read(next) + 1);
    if (shown > 0 && (seen < 2 || last_spike == 3)) spikes_seen.write(next, seen + 1);
  }

 private:
  HOST_DEVICE bool is_dead_end(const word* state) const {
    if (number.bits == 0) return false;
    if (spikes_seen.bits == 0) return number.read(state) > largest_number;
    const word seen = spikes_seen.read(state);
    return seen == last_spike || (seen == 1 && number.read(state) == largest_number);
  }
};

/// A state of any system, as `spiking_vectors` wants to see it.
class packed_neurons {
 public:
  struct view {
    neuron_id id = 0;
    neuron_contents contents;
    std::uint32_t choices = 0;
    std::uint32_t first_action = 0;
    std::uint64_t mark = 0;
  };

  HOST_DEVICE packed_neurons(const packed_system& system, const word* state) : system_(system), state_(state) {}

  HOST_DEVICE view at(neuron_id id) const {
    const packed_source& neuron = system_.sources[id];
    const neuron_contents contents = neuron.unpack_general(state_[neuron.index], system_.anti_tables != nullptr);
    if (contents.is_closed()) return {id, contents};
    const marked_table own =
        contents.count > max_spikes ? system_.anti_tables[id] : marked_table{neuron.table, neuron.mark_offset};
    const std::uint32_t found = system_.rules.find_cell(own.table, held_in(contents.count));
    const cell open = system_.rules.cells[found];
    return {id, contents, open.choices, open.first_action, own.mark_offset + found};
  }

  template <class Visit>
  HOST_DEVICE void for_each_ready(Visit visit) const {
    for (std::uint32_t index = 0; index < system_.words; ++index) {
      system_.for_each_busy(index, state_[index], [&](neuron_id id) {
        if (const view each = at(id); each.choices > 0) visit(each);
      });
    }
  }

  HOST_DEVICE bool time_passes() const {
    for (std::uint32_t index = 0; index < system_.words; ++index) {
      if ((state_[index] & system_.masks[index].timers) != 0) return true;
    }
    return system_.input_position.read(state_) < system_.inputs.length;
  }

  HOST_DEVICE bool waiting_shows() const { return system_.reads_time || time_passes(); }

 private:
  const packed_system& system_;
  const word* state_;
};

template <bool General, class Mark>
HOST_DEVICE state_survey packed_system::survey(const word* state, Mark mark) const {
  if constexpr (General) {
    const packed_neurons neurons(*this, state);
    return survey_of(state, spiking_vectors(mode, neurons).count([&](const auto& each) { mark(each.mark); }));
  } else {
    return survey_of(state, survey_words(state, [&](std::uint32_t i) { return survey_word(i, state[i], mark); }));
  }
}

}  // namespace spikemine::snp
