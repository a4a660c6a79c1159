#include "snp/engine/rule_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include <spikemine/error.hpp>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace spikemine::snp {
namespace {

/// A table over no more counts than this is indexed by the count, and needs no search.
constexpr std::uint64_t direct_span = 64;

/// Compiles one list after another, keeping its arrays between them.
class list_compiler {
 public:
  list_compiler(const network& system, table_detail detail) : system_(system), detail_(detail) {}

  /// Appends a table to `out`, for the rules that consume spikes or for those that consume anti-spikes.
  void compile(std::uint32_t list, bool anti, rule_tables& out) {
    list_ = list;
    anti_ = anti;
    rules_ = system_.rule_list(list);
    if (!anti && rules_.size() > direct_span && compile_ascending(out)) return;
    rule_table table = measure();
    span_ = table.threshold + table.period;
    cut_into_pieces();
    gather_actions();
    table.first_cell = out.cells.size();
    for (std::uint32_t piece = 0; piece < piece_count(); ++piece) add_cell(piece, out);
    table.cell_count = out.cells.size() - table.first_cell;
    out.tables.push_back(table);
  }

 private:
  const count_set& counts_of(const rule& each) const { return system_.guards[each.guard].counts; }

  bool is_of_this_kind(const rule& each) const { return (each.consumed < 0) == anti_; }

  action action_of(std::uint32_t i) const {
    const rule& each = rules_[i];
    return {each.guard == exact_count ? 0 : static_cast<spike_count>(each.consumed),
            static_cast<spike_count>(each.produced), each.delay, detail_ == table_detail::rules ? i : 0};
  }

  /// Long lists, such as a sorter's, tend to have one rule for each count in turn. Those take a single pass, whose
  /// speed is that of memory. Returns false, and leaves `out` as it was, for any other list.
  bool compile_ascending(rule_tables& out) const {
    const std::size_t first_cell = out.cells.size();
    const std::size_t first_action = out.actions.size();
    const auto start_cell = [&](spike_count count, std::uint32_t choices) {
      out.cell_starts.push_back(count);
      out.cells.push_back({static_cast<std::uint32_t>(out.actions.size()), choices});
    };
    spike_count covered = 0;
    for (std::uint32_t i = 0; i < rules_.size();) {
      const rule first = rules_[i];
      if (first.guard != exact_count || first.consumed < std::int64_t{covered}) {
        out.cells.resize(first_cell);
        out.cell_starts.resize(first_cell);
        out.actions.resize(first_action);
        return false;
      }
      if (magnitude(first.consumed) > covered) start_cell(covered, 0);
      start_cell(first.consumed, 1);
      out.actions.push_back(action_of(i));
      covered = magnitude(first.consumed) + 1;
      const auto goes_on = [&](const rule& next) {
        return next.guard == exact_count && next.consumed == std::int64_t{covered} && next.produced == first.produced &&
               next.delay == first.delay;
      };
      for (++i; detail_ == table_detail::effects && i < rules_.size() && goes_on(rules_[i]); ++i) ++covered;
    }
    start_cell(covered, 0);
    out.tables.push_back({covered, 1, static_cast<std::uint32_t>(first_cell),
                          static_cast<std::uint32_t>(out.cells.size() - first_cell)});
    return true;
  }

  void check(bool holds) const {
    if (holds) return;
    const auto neuron = std::ranges::find(system_.list_of, list_) - system_.list_of.begin();
    throw limit_error(
        fmt::format("the guards of neuron {} together have too long a period or too many cases; "
                    "divide its rules among several neurons",
                    in_quotes(system_.names.at(neuron))));
  }

  rule_table measure() const {
    std::uint64_t threshold = 0;
    std::uint64_t period = 1;
    for (const rule& each : rules_) {
      if (!is_of_this_kind(each)) continue;
      threshold = std::max<std::uint64_t>(threshold, magnitude(each.consumed) + (each.guard == exact_count ? 1 : 0));
      if (each.guard == exact_count) continue;
      threshold = std::max(threshold, counts_of(each).threshold());
      period = std::lcm(period, counts_of(each).period());
      check(period <= count_set::max_period);
    }
    return {static_cast<std::uint32_t>(threshold), static_cast<std::uint32_t>(period)};
  }

  /// Calls `visit(rule index, low, high)` for each stretch of counts at which a rule applies, in the order of the
  /// rules.
  template <class Visit>
  void for_each_stretch(Visit visit) const {
    for (std::uint32_t i = 0; i < rules_.size(); ++i) {
      const rule& each = rules_[i];
      if (!is_of_this_kind(each)) continue;
      const spike_count taken = magnitude(each.consumed);
      if (each.guard == exact_count) {
        visit(i, taken, taken + 1);
      } else {
        counts_of(each).for_each_run(taken, span_, [&](count_set::run run) { visit(i, run.low, run.high); });
      }
    }
  }

  /// A piece is a stretch of counts within which no rule starts or stops applying. Without cuts, it is one count.
  void cut_into_pieces() {
    cuts_.clear();
    if (span_ <= direct_span + 2 * rules_.size()) return;
    cuts_.push_back(0);
    for_each_stretch([&](std::uint32_t, spike_count low, spike_count high) {
      check(cuts_.size() < max_choices);
      cuts_.push_back(low);
      if (high < span_) cuts_.push_back(high);
    });
    std::ranges::sort(cuts_);
    cuts_.erase(std::ranges::unique(cuts_).begin(), cuts_.end());
  }

  std::uint32_t piece_count() const { return cuts_.empty() ? span_ : cuts_.size(); }

  std::uint32_t piece_at(spike_count count) const {
    return cuts_.empty() ? count : std::ranges::lower_bound(cuts_, count) - cuts_.begin();
  }

  /// A counting sort of the actions by piece. Afterwards piece i has those from `starts_[i]` to `starts_[i + 1]`.
  void gather_actions() {
    starts_.assign(piece_count() + 2, 0);
    std::uint64_t total = 0;
    for_each_stretch([&](std::uint32_t, spike_count low, spike_count high) {
      for (std::uint32_t piece = piece_at(low), end = piece_at(high); piece < end; ++piece, ++total) {
        ++starts_[piece + 2];
      }
      check(total < max_choices);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    actions_.resize(total);
    for_each_stretch([&](std::uint32_t i, spike_count low, spike_count high) {
      const action effect = action_of(i);
      for (std::uint32_t piece = piece_at(low), end = piece_at(high); piece < end; ++piece) {
        actions_[starts_[piece + 1]++] = effect;
      }
    });
  }

  std::span<const action> actions_of(std::uint32_t piece) const {
    return {actions_.data() + starts_[piece], actions_.data() + starts_[piece + 1]};
  }

  void add_cell(std::uint32_t piece, rule_tables& out) const {
    const std::span<const action> open = actions_of(piece);
    const bool as_before = piece > 0 && std::ranges::equal(open, actions_of(piece - 1));
    if (as_before && span_ > direct_span) return;
    out.cell_starts.push_back(cuts_.empty() ? piece : cuts_[piece]);
    if (!as_before) out.actions.insert(out.actions.end(), open.begin(), open.end());
    out.cells.push_back(
        {static_cast<std::uint32_t>(out.actions.size() - open.size()), static_cast<std::uint32_t>(open.size())});
  }

  const network& system_;
  table_detail detail_;
  std::uint32_t list_ = 0;
  bool anti_ = false;
  std::span<const rule> rules_;
  std::uint32_t span_ = 0;
  std::vector<spike_count> cuts_;
  std::vector<std::uint32_t> starts_;
  std::vector<action> actions_;
};

void append(rule_tables& all, const rule_tables& part) {
  for (rule_table table : part.tables) {
    table.first_cell += all.cells.size();
    all.tables.push_back(table);
  }
  for (cell each : part.cells) {
    each.first_action += all.actions.size();
    all.cells.push_back(each);
  }
  all.cell_starts.insert(all.cell_starts.end(), part.cell_starts.begin(), part.cell_starts.end());
  all.actions.insert(all.actions.end(), part.actions.begin(), part.actions.end());
}

}  // namespace

rule_tables compile_rules(const network& system, table_detail detail, job& host) {
  constexpr std::uint64_t rules_per_task = 1U << 16;
  constexpr std::uint64_t bytes_per_entry = 3 * sizeof(action);  // in a part that grows by doubling, and in the whole
  const std::uint64_t most_entries = std::min(host.memory_budget() / bytes_per_entry, std::uint64_t{1} << 31);
  const std::size_t lists = system.list_count();
  const std::size_t count = system.has_anti_spikes() ? 2 * lists : lists;
  const std::size_t grain = divide_up(count, system.rules.size() / rules_per_task + 1);
  std::vector<rule_tables> parts(divide_up(count, grain));
  std::atomic<std::uint64_t> entries = 0;
  host.threads().for_ranges(count, grain, [&](std::size_t begin, std::size_t end, unsigned) {
    list_compiler compiler(system, detail);
    rule_tables& part = parts[begin / grain];
    for (std::size_t table = begin; table < end; ++table) {
      const std::size_t before = part.cells.size() + part.actions.size();
      compiler.compile(table % lists, table >= lists, part);
      entries += part.cells.size() + part.actions.size() - before;
      if (entries > most_entries) {
        throw limit_error("the tables of the rules do not fit in the memory budget; raise --memory-limit");
      }
    }
  });
  rule_tables all{.anti_offset = static_cast<std::uint32_t>(count - lists)};
  for (const rule_tables& part : parts) append(all, part);
  return all;
}

}  // namespace spikemine::snp
