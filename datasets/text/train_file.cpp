#include "datasets/text/train_file.hpp"

#include <algorithm>

#include "datasets/text/cells.hpp"

namespace spikemine::datasets {
namespace {

bool has_one_number_a_row(const text_sample& sample) {
  const auto numbers = std::ranges::count_if(sample.rows, is_one_number);
  return numbers > 0 && 2 * numbers >= std::ssize(sample.rows);
}

/// Whether a header shows that the numbers are no times: "3,1200" is a channel and a time, or the times' column is
/// empty.
bool has_table_header(const text_sample& sample) {
  const auto first = std::ranges::find_if(sample.rows, &sample_row::has_number);
  if (first == sample.rows.begin() || first == sample.rows.end() || sample.separator == white_space) return false;
  const std::vector<std::string>& names = first[-1].cells;
  if (names_time_and_channel(names) && first->cells.size() == names.size()) return true;
  const auto time = std::ranges::find(names, role::time, role_named);
  return time != names.begin() && time != names.end() && (names_time_and_channel(names) || sample.separator != ',');
}

}  // namespace

bool is_one_number(const sample_row& row) { return row.cells.size() == 1 && row.number(0); }

bool holds_train(const source& file) {
  return has_one_number_a_row(text_sample(file.head_text(), train_separator)) && !has_table_header(file.sample());
}

bool is_lone_train(const source& file) { return has_one_number_a_row(file.sample()) && holds_train(file); }

}  // namespace spikemine::datasets
