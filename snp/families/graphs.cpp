// The small generators, and regular graphs of equal neurons.

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/arithmetic.hpp"
#include "snp/families/families.hpp"

namespace spikemine::snp {
namespace {

/// Neurons 1 and 2 feed each other and 3, the output.
void wire_generator(network_builder& to) {
  for (const auto& [source, target] : {std::pair{0, 1}, {0, 2}, {1, 0}, {1, 2}}) to.add_synapse(source, target);
  to.add_output(2);
}

void add_equal_neurons(network_builder& to, std::uint32_t count, spike_count spikes, const std::vector<rule>& rules) {
  to.check_room(count, 0, 2.0 * count);
  const std::uint32_t list = rule_list(to, rules);
  for (std::uint32_t i = 0; i < count; ++i) to.add_neuron(indexed("n", i), spikes, list);
}

void add_complete_graph(network_builder& to, std::uint32_t count, spike_count spikes, const std::vector<rule>& rules) {
  to.check_room(count, 0, 1.0 * count * count);
  add_equal_neurons(to, count, spikes, rules);
  for (neuron_id source = 0; source < count; ++source) {
    for (neuron_id target = 0; target < count; ++target) {
      if (target != source) to.add_synapse(source, target);
    }
  }
}

/// The cells of a square torus, by rows.
std::vector<std::uint32_t> torus_cells(const network_builder& to, std::uint32_t side) {
  to.check_room(1.0 * side * side, 0, 9.0 * side * side);
  std::vector<std::uint32_t> cells(side * side);
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

/// Conway's Life. A live cell sends 2 spikes to each neighbour and 1 to itself, so it lives on at 5, 6 or 7.
void add_life(network_builder& to, const family_options& options, const std::vector<std::uint32_t>& cells) {
  const std::uint32_t side = *options.size;
  std::vector<rule> rules;
  for (spike_count k = 1; k <= 17; ++k) rules.push_back(k >= 5 && k <= 7 ? when(k) : forget(k));
  const std::uint32_t list = rule_list(to, rules);
  std::vector<neuron_id> neuron_of(cells.size());
  for (const std::uint32_t cell : cells) {
    neuron_of[cell] = to.add_neuron(indexed("c", cell), seeded_draw(options, cell) % 2 == 1 ? 5 : 0, list);
  }
  for (neuron_id neuron = 0; neuron < cells.size(); ++neuron) {
    for (std::uint32_t down = 0; down < 3; ++down) {
      const std::uint32_t row = (cells[neuron] / side + side + down - 1) % side;
      for (std::uint32_t across = 0; across < 3; ++across) {
        const std::uint32_t column = (cells[neuron] + side + across - 1) % side;
        to.add_synapse(neuron, neuron_of[row * side + column], down == 1 && across == 1 ? 1 : 2);
      }
    }
  }
}

}  // namespace

// Zeng, Adorna, Martínez-del-Amor, Pan and Pérez-Jiménez (2010). It generates every number from 2.
void build_pi1(network_builder& to, const family_options& /*options*/) {
  to.add_neuron("1", 2, rule_list(to, {guarded(to, "a^2", 1), when(2)}));
  to.add_neuron("2", 1, rule_list(to, {when(1)}));
  to.add_neuron("3", 1, rule_list(to, {when(1), forget(2)}));
  wire_generator(to);
}

void build_multiples(network_builder& to, const family_options& options) {
  const std::uint32_t n = checked_count(*options.size, "--size");
  to.add_neuron("1", 2, rule_list(to, {guarded(to, "a^2", 1, 1, n - 1), forget(1)}));
  to.add_neuron("2", 1, rule_list(to, {when(1, 1, n - 1), when(1, 1, n)}));
  to.add_neuron("3", 3, rule_list(to, {when(3), when(1, 1, n), forget(2)}));
  wire_generator(to);
}

// A serial adder of two binary trains. The spike that it keeps is the carry.
void build_adder(network_builder& to, const family_options& /*options*/) {
  const neuron_id add =
      to.add_neuron("add", 0, rule_list(to, {when(1), guarded(to, "a^2", 1, 0), guarded(to, "a^3", 2)}));
  const neuron_id out = to.add_neuron("out");
  for (const char* name : {"x", "y"}) to.add_synapse(to.add_input(name, {}), add);
  to.add_synapse(add, out);
  to.add_output(out);
}

void build_chain(network_builder& to, const family_options& options) {
  add_equal_neurons(to, *options.size, 1, {when(1)});
  for (neuron_id next = 1; next < *options.size; ++next) to.add_synapse(next - 1, next);
}

void build_complete(network_builder& to, const family_options& options) {
  add_complete_graph(to, *options.size, 1, {guarded(to, "a*", 1)});
}

void build_branching(network_builder& to, const family_options& options) {
  add_complete_graph(to, *options.size, 2, {guarded(to, "(aa)*", 1), guarded(to, "(aa)*", 1, 2)});
}

void build_ring(network_builder& to, const family_options& options) {
  const std::uint32_t n = *options.size;
  add_equal_neurons(to, n, 2, {guarded(to, "a+", 1), guarded(to, "a+", 1, 1, 1), guarded(to, "a(aa)+", 3)});
  for (neuron_id neuron = 0; neuron < n; ++neuron) {
    to.add_synapse(neuron, (neuron + 1) % n);
    to.add_synapse(neuron, (neuron + 5) % n);
  }
}

void build_life(network_builder& to, const family_options& options) {
  add_life(to, options, torus_cells(to, *options.size));
}

void build_shuffled_life(network_builder& to, const family_options& options) {
  std::vector<std::uint32_t> cells = torus_cells(to, *options.size);
  std::ranges::sort(cells, {}, [](std::uint32_t cell) { return mix(cell); });
  add_life(to, options, cells);
}

}  // namespace spikemine::snp
