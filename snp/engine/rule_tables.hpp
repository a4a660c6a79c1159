#pragma once

#include <cstdint>
#include <vector>

#include "core/host_device.hpp"
#include "core/job.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

/// What using a rule does. Here and throughout the engines, anti-spikes are negative counts modulo 2^32.
struct alignas(16) action {
  /// 0: all that the neuron holds.
  spike_count consumed = 0;
  spike_count produced = 0;
  std::uint32_t delay = 0;
  /// The rule's place in its list; 0 in tables that keep only effects.
  std::uint32_t rule = 0;

  HOST_DEVICE spike_count consumed_of(spike_count count) const { return consumed == 0 ? count : consumed; }
  bool operator==(const action&) const = default;
};

/// The actions that are open at some counts, in the order of their rules.
struct alignas(8) cell {
  std::uint32_t first_action = 0;
  std::uint32_t choices = 0;
};

/// One list of rules as a function of the count, which repeats with `period` from `threshold` on. It has a cell for
/// each count below threshold + period, or else a cell for each stretch of counts that behave alike.
struct alignas(16) rule_table {
  std::uint32_t threshold = 0;
  std::uint32_t period = 1;
  std::uint32_t first_cell = 0;
  std::uint32_t cell_count = 1;
};

/// No count may enable more rules of one neuron.
inline constexpr std::uint32_t max_choices = 1U << 23;

/// The last index in [low, high) whose value is at most `key`; `low` if there is none.
template <class T>
HOST_DEVICE std::uint32_t last_at_most(const T* ascending, std::uint32_t low, std::uint32_t high, T key) {
  while (high - low > 1) {
    const std::uint32_t middle = low + (high - low) / 2;
    (ascending[middle] <= key ? low : high) = middle;
  }
  return low;
}

struct rule_tables_view {
  const rule_table* tables;
  const cell* cells;
  const spike_count* cell_starts;
  const action* actions;
  /// Added to a list's number, it gives the table over anti-spikes; 0 if there are none.
  std::uint32_t anti_offset;

  HOST_DEVICE std::uint32_t find_cell(const rule_table& table, spike_count count) const {
    if (count > table.threshold) {
      const spike_count excess = count - table.threshold;
      count = table.threshold + (table.period <= 2 ? excess & (table.period - 1) : excess % table.period);
    }
    if (table.cell_count == table.threshold + table.period) return table.first_cell + count;
    return last_at_most(cell_starts, table.first_cell, table.first_cell + table.cell_count, count);
  }

  /// `General` is `network::is_general`.
  template <bool General = false>
  HOST_DEVICE cell choices(std::uint32_t list, spike_count count) const {
    const bool anti = General && count > max_spikes;
    const rule_table table = tables[anti ? list + anti_offset : list];
    return cells[find_cell(table, anti ? -count : count)];
  }
};

/// A table for each of a system's lists of rules. If it has anti-spikes, a table over those follows for each.
struct rule_tables {
  std::vector<rule_table> tables;
  std::vector<cell> cells;
  std::vector<spike_count> cell_starts;
  std::vector<action> actions;
  std::uint32_t anti_offset = 0;

  rule_tables_view view() const {
    return {tables.data(), cells.data(), cell_starts.data(), actions.data(), anti_offset};
  }
};

/// With `effects`, rules that do the same share a cell: the n rules of a sorter's neuron need five.
enum class table_detail { effects, rules };

/// Throws `limit_error` for a neuron whose guards together repeat too rarely to tabulate.
rule_tables compile_rules(const network& system, table_detail detail, job& host);

}  // namespace spikemine::snp
