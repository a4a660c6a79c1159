#include "snp/engine/standard_form.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "snp/engine/rule_tables.hpp"

namespace spikemine::snp {
namespace {

/// The least count at which a table both forgets and fires; 0 if there is none.
spike_count first_overlap(const rule_tables& tables, const rule_table& table) {
  for (std::uint32_t i = table.first_cell; i < table.first_cell + table.cell_count; ++i) {
    const auto open = std::span(tables.actions).subspan(tables.cells[i].first_action, tables.cells[i].choices);
    const auto forgetting = std::ranges::count(open, 0U, &action::produced);
    if (forgetting > 0 && forgetting < std::ssize(open)) return tables.cell_starts[i];
  }
  return 0;
}

}  // namespace

std::string standard_form_note(const network& system, job& host) {
  const rule_tables tables = compile_rules(system, table_detail::effects, host);
  std::vector<signed_count> overlaps(system.list_count());
  for (std::size_t i = 0; i < tables.tables.size(); ++i) {
    const auto count = static_cast<signed_count>(first_overlap(tables, tables.tables[i]));
    if (count != 0) overlaps[i % overlaps.size()] = i < overlaps.size() ? count : -count;
  }
  const auto overlaps_in = [&](std::uint32_t list) { return overlaps[list] != 0; };
  const auto first = std::ranges::find_if(system.list_of, overlaps_in);
  if (first == system.list_of.end()) return {};
  const signed_count count = overlaps[*first];
  const auto one_that = [&](bool forgets) {
    return rule_text(system, *std::ranges::find_if(system.rule_list(*first), [&](const rule& each) {
                       return (each.produced == 0) == forgets && system.applies(each, count);
                     }));
  };
  const std::uint64_t others = std::ranges::count_if(system.list_of, overlaps_in) - 1;
  return fmt::format("The system is not in the standard form: with {}, neuron {} can both forget ({}) and fire ({}){}",
                     counted(magnitude(count), count < 0 ? "anti-spike" : "spike"),
                     in_quotes(system.names[first - system.list_of.begin()]), printable(one_that(true)),
                     printable(one_that(false)), others == 0 ? "" : ", as can " + counted(others, "other"));
}

}  // namespace spikemine::snp
