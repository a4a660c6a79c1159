#include "snp/search/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

constexpr std::uint32_t word_bits = 63;

std::uint32_t bits_of(const packed_source& neuron) {
  return neuron.count_bits + neuron.timer_bits + neuron.pending_bits;
}

/// A neuron with this table, and with room for its delays and its longest wait.
packed_source shape_for(std::span<const rule> rules, const rule_table& table, std::uint32_t longest_wait) {
  std::uint32_t longest = 0;
  std::int64_t least = 0;
  std::int64_t most = 0;
  for (const rule& each : rules) {
    if (each.delay == 0) continue;
    if (longest == 0 || each.produced < least) least = each.produced;
    if (longest == 0 || each.produced > most) most = each.produced;
    longest = std::max(longest, each.delay);
  }
  const std::uint64_t top = std::max<std::uint64_t>(most - least, rules.empty() ? 0 : longest_wait);
  return {.table = table,
          .least_pending = static_cast<spike_count>(least),
          .timer_bits = static_cast<std::uint8_t>(std::bit_width(longest)),
          .pending_bits = static_cast<std::uint8_t>(std::bit_width(top))};
}

}  // namespace

state_layout::state_layout(const network& system, const rule_tables& tables, const question& asked,
                           std::span<const std::uint8_t> count_bits)
    : system_(system), tables_(tables), asked_(asked), sources_(system.source_count()) {
  size_neurons(count_bits);
  place_neurons();
  place_history();
  pack_rows();
  shape_.general = system.is_general() || asked.past.is_unbounded() || asked.cases != nullptr;
  shape_.words = words();
  shape_.neuron_count = system.neuron_count();
}

// A neuron without rules cannot change when an output spikes.
bool state_layout::is_stored(neuron_id neuron) const {
  return asked_.number ? !system_.rules_of(neuron).empty() : !system_.is_environment(neuron);
}

void state_layout::size_neurons(std::span<const std::uint8_t> count_bits) {
  const std::uint32_t longest_wait = system_.mode == firing_mode::bounded ? system_.bound - 1 : 0;
  std::vector<packed_source> shapes;
  shapes.reserve(system_.list_count());
  for (std::uint32_t list = 0; list < system_.list_count(); ++list) {
    shapes.push_back(shape_for(system_.rule_list(list), tables_.tables[list], longest_wait));
  }
  for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
    packed_source& own = sources_[neuron] = shapes[system_.list_of[neuron]];
    own.count_bits = is_stored(neuron) ? std::min<std::uint32_t>(count_bits[neuron], most_count_bits()) : 0;
    own.mark_offset = mark_count_ - own.table.first_cell;
    mark_count_ += own.table.cell_count;
    if (system_.has_anti_spikes()) {
      const rule_table& table = tables_.tables[system_.list_of[neuron] + tables_.anti_offset];
      anti_tables_.push_back({table, mark_count_ - table.first_cell});
      mark_count_ += table.cell_count;
    }
    if (bits_of(own) > word_bits) {
      throw limit_error(fmt::format("the count, delay and pending spikes of neuron {} need more than {} bits together",
                                    in_quotes(system_.names[neuron]), word_bits));
    }
  }
}

void state_layout::place_neurons() {
  const std::uint32_t position_bits = std::bit_width(system_.input_length());
  const bool counts_spikes = is_asynchronous(system_.mode);  // and then needs a value for "too many"
  const std::uint32_t seen_bits = asked_.number && !counts_spikes ? 2 : 0;
  const std::uint32_t number_bits =
      asked_.number ? std::bit_width((word{asked_.number->largest} + (counts_spikes ? 1 : 0)) | 1) : 0;
  const std::uint32_t other_bits = position_bits + asked_.past.observers.size() + seen_bits + number_bits;

  std::vector<neuron_id> in_word;
  std::uint32_t used = 0;
  for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
    const std::uint32_t bits = bits_of(sources_[neuron]);
    if (used + bits > word_bits) {
      close_word(in_word, word_bits - std::exchange(used, 0));
      in_word.clear();
    }
    if (bits > 0) in_word.push_back(neuron);
    used += bits;
  }
  close_word(in_word, word_bits - std::min(used + other_bits, word_bits));

  shape_.input_position = add_field(position_bits);
  shape_.fired = add_field(asked_.past.observers.size());
  shape_.spikes_seen = add_field(seen_bits);
  shape_.number = add_field(number_bits);
}

void state_layout::close_word(std::span<const neuron_id> neurons, std::uint32_t spare_bits) {
  for (std::uint32_t i = 0; i < spare_bits && !neurons.empty(); ++i) {
    std::uint8_t& bits = sources_[neurons[i % neurons.size()]].count_bits;
    if (bits < most_count_bits()) ++bits;
  }
  word_masks& masks = masks_.emplace_back();
  owners_.resize(64 * masks_.size());
  free_bits_ = word_bits;
  for (const neuron_id neuron : neurons) {
    packed_source& own = sources_[neuron];
    own.index = words() - 1;
    own.shift = free_bits_ -= bits_of(own);
    std::fill_n(&owners_[64 * own.index + own.shift], bits_of(own), neuron);
    if (!system_.rules_of(neuron).empty()) {
      masks.tops |= word{1} << highest_bit(own.mask());
      masks.below_tops |= own.mask() & ~masks.tops;
    }
    masks.timers |= low_bits(own.timer_bits) << (own.shift + own.count_bits);
    masks.counts |= low_bits(own.count_bits) << own.shift;
    masks.count_ends |= word{1} << (own.shift + own.count_bits);
  }
}

field state_layout::add_field(std::uint32_t bits) {
  if (bits > free_bits_) close_word({}, 0);
  free_bits_ -= bits;
  return {words() - 1, static_cast<std::uint16_t>(free_bits_), static_cast<std::uint16_t>(bits)};
}

void state_layout::pack_rows() {
  const std::vector<std::uint32_t> signals =
      asked_.number ? signals_for(system_, {&asked_.number->output, 1}) : asked_.past.signals(system_);
  std::vector<std::vector<std::uint32_t>> weights(observers_.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (observers_[i].watching.reads_train()) weights[i] = train_weights(system_, observers_[i].watching.neuron);
  }
  const std::vector<spike_count> largest = largest_emissions(system_);
  for (source_id source = 0; source < sources_.size(); ++source) {
    packed_source& own = sources_[source];
    own.signals = signals[source];
    own.first_part = parts_.size();
    system_.for_each_synapse(source, [&](synapse link) {
      const packed_source& target = sources_[link.target];
      if (target.count_bits == 0 || largest[source] == 0) return;
      if (parts_.size() == own.first_part || parts_.back().index != target.index) parts_.push_back({0, target.index});
      parts_.back().spikes |= word{link.weight} << target.shift;
    });
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (!weights[i].empty() && weights[i][source] != 0)
        parts_.push_back({weights[i][source], observers_[i].memory.index});
    }
    own.last_part = parts_.size();
  }
}

void state_layout::place_history() {
  shape_.steps = add_field(asked_.past.counts_steps ? 32 : 0);
  shape_.case_number = add_field(asked_.cases != nullptr ? std::bit_width(asked_.cases->size() - 1) : 0);
  for (const observer& each : asked_.past.observers) {
    const auto bit = static_cast<std::uint16_t>(shape_.fired.shift + observers_.size());
    const field fired{shape_.fired.index, bit, 1};
    observers_.push_back(
        {each, each.kind == observer_kind::fires ? fired : add_field(each.reads_train() ? word_bits : 32)});
  }
  shape_.observer_count = observers_.size();
  shape_.reads_time = asked_.past.reads_time();
  if (asked_.number) {
    shape_.largest_number = asked_.number->largest;
    shape_.last_spike = asked_.number->last_spike == 0 ? ~0U : asked_.number->last_spike;
  }
  shape_.goal_halts = asked_.halting;
}

packed_system state_layout::place(arena& memory) const {
  packed_system placed = shape_;
  placed.sources = memory.mirror(sources_);
  placed.parts = memory.mirror(parts_);
  placed.masks = memory.mirror(masks_);
  placed.owners = memory.mirror(owners_);
  placed.rules = snp::place(tables_, memory);
  placed.inputs = place_inputs(system_, memory);
  placed.mode = place_mode(system_, memory);
  placed.anti_tables = memory.mirror(anti_tables_);
  if (asked_.number && shape_.general)
    placed.train_weights = memory.adopt(train_weights(system_, asked_.number->output));
  placed.observers = memory.mirror(observers_);
  placed.goal = {memory.mirror(asked_.goal.code), asked_.goal.view().size};
  if (asked_.cases != nullptr) {
    placed.case_row_length = asked_.cases->row_length;
    placed.case_values = memory.mirror(asked_.cases->values);
    placed.case_trains = memory.mirror(asked_.cases->trains);
  }
  return placed;
}

std::optional<packed_state> state_layout::pack(const state& unpacked) const {
  std::vector<neuron_contents> contents(system_.neuron_count());
  for (neuron_id neuron = 0; neuron < contents.size(); ++neuron) contents[neuron].count = count_in(unpacked, neuron);
  for (const state::waiting_neuron& each : unpacked.waiting) contents.at(each.neuron).pending = each.steps;
  for (const state::closed_neuron& each : unpacked.closed) {
    contents.at(each.neuron).steps_left = each.steps_left;
    contents[each.neuron].pending = pending_in(each);
  }
  packed_state packed(words());
  for (neuron_id neuron = 0; neuron < contents.size(); ++neuron) {
    const packed_source& own = sources_[neuron];
    packed[own.index] |= own.pack_general(contents[neuron]) & own.mask();
  }
  shape_.input_position.write(packed.data(), unpacked.input_position);
  if (!asked_.number && unpack(packed.data()) != unpacked) return std::nullopt;
  return packed;
}

std::vector<word> state_layout::starts() const {
  packed_state start = pack(initial_state(system_)).value();
  if (asked_.cases == nullptr) return start;
  const case_batch& cases = *asked_.cases;
  std::vector<word> all;
  auto count = cases.counts.begin();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const neuron_id neuron : cases.neurons) {
      const packed_source& own = sources_[neuron];
      start[own.index] = (start[own.index] & ~own.mask()) | own.pack_general({static_cast<spike_count>(*count++)});
    }
    const bool has_input = cases.values[(i + 1) * cases.row_length - 1] > 0;
    shape_.input_position.write(start.data(), has_input ? 0 : system_.input_length());
    shape_.case_number.write(start.data(), i);
    all.insert(all.end(), start.begin(), start.end());
  }
  return all;
}

state state_layout::unpack(const word* packed) const {
  state unpacked{.input_position = static_cast<std::uint32_t>(shape_.input_position.read(packed))};
  for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
    const packed_source& source = sources_[neuron];
    const neuron_contents own = source.unpack_general(packed[source.index], system_.has_anti_spikes());
    unpacked.spikes.push_back(own.count);
    if (own.is_closed()) {
      unpacked.closed.push_back({neuron, own.steps_left, held_in(own.pending), own.pending > max_spikes});
    } else if (own.pending > 0) {
      unpacked.waiting.push_back({neuron, own.pending});
    }
  }
  if (system_.has_anti_spikes()) unpacked.anti_spikes = take_anti_spikes(unpacked.spikes);
  return unpacked;
}

void state_layout::widen(std::span<std::uint8_t> count_bits, std::span<const word> carries, std::uint64_t step) const {
  // A carry can pass through a full count above the one that overflowed. So a count that has all the bits
  // it can have is blamed only when no other is left to widen.
  std::optional<neuron_id> full;
  bool widened = false;
  for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
    const packed_source& own = sources_[neuron];
    if (own.count_bits == 0 || (carries[own.index] >> (own.shift + own.count_bits) & 1) == 0) continue;
    count_bits[neuron] = std::min(own.count_bits + 2U, most_count_bits());
    widened = widened || own.count_bits < most_count_bits();
    full = neuron;
  }
  if (!widened) throw_overflow(system_, full.value(), step);
}

void state_layout::mark_used(const marked_table& of, std::span<const std::uint32_t> marks,
                             std::vector<bool>& used) const {
  for (std::uint32_t i = of.table.first_cell; i < of.table.first_cell + of.table.cell_count; ++i) {
    if (marks[of.mark_offset + i] == 0) continue;
    const cell open = tables_.cells[i];
    for (std::uint32_t k = 0; k < open.choices; ++k) used[tables_.actions[open.first_action + k].rule] = true;
  }
}

std::vector<rule_number> state_layout::unused_rules(std::span<const std::uint32_t> marks) const {
  std::vector<rule_number> unused;
  rule_number first = 1;
  for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
    const packed_source& own = sources_[neuron];
    std::vector<bool> used(system_.rules_of(neuron).size());
    mark_used({own.table, own.mark_offset}, marks, used);
    if (!anti_tables_.empty()) mark_used(anti_tables_[neuron], marks, used);
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (!used[i]) unused.push_back(first + i);
    }
    first += used.size();
  }
  return unused;
}

}  // namespace spikemine::snp
