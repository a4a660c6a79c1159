// Text with one spike a row: a time and a channel in either order, among any other columns.

#include "datasets/format.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/table_rows.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

bool recognises(source& input) { return input.is_text(); }

void read(source& input, reading& into) {
  const table_layout layout = find_layout(input, into.options().columns, into);
  into.describe(layout.description());
  read_rows(input, layout, scale_for(layout.stated_unit(input, into), std::nullopt, input, into), into);
  if (layout[role::well] == table_layout::absent) find_wells(well_labels_of(layout), into);
}

}  // namespace

format delimited_format() {
  return {.name = "delimited", .recognises = recognises, .read = read, .takes_columns = true, .finds_wells = true};
}

}  // namespace spikemine::datasets
