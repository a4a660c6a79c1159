#include "study/index_wells.hpp"

#include "study/compare/plates.hpp"
#include "study/summary.hpp"

namespace spikemine::study {

void describe_wells(results::batch_index& index, std::size_t described) {
  well_table wells = wells_in(index.wells);
  std::erase_if(wells.rows,
                [&](const auto& row) { return has_status(index.wells, row.line - 1, analysis::well_status::error); });
  const auto for_all_rows = [&]<class Value>(const std::vector<Value>& values, Value if_unreadable) {
    std::vector<Value> all(index.wells.rows.size(), if_unreadable);
    for (std::size_t row = 0; row < values.size(); ++row) all[wells.rows[row].line - 1] = values[row];
    return all;
  };
  const auto for_page = [&](const factor& values) {
    return results::page_factor{values.name, values.levels, for_all_rows(values.codes, no_level)};
  };
  remarks unsaid;
  for (std::size_t i = wells.columns.size() - described; i < wells.columns.size(); ++i)
    index.factors.push_back(for_page(factor_of(wells, i, unsaid)));
  const well_identities found = identify_wells(wells, {.may_lack_plates = true}, unsaid);
  index.plates = for_page(found.plates);
  index.well_numbers = for_all_rows(found.wells, std::size_t{0});
}

}  // namespace spikemine::study
