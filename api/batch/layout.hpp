#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/batch/inputs.hpp"
#include "core/table.hpp"
#include "datasets/side_table.hpp"

namespace spikemine {

/// What the user says of each recording or well, such as its group and its age.
class experiment_layout {
 public:
  /// Throws `input_error` unless each row names one of `inputs`. `taken` are the names that a column may not have.
  experiment_layout(const std::string& path, std::span<const batch_input> inputs, std::span<const std::string> taken);

  /// The user's own columns.
  const std::vector<std::string>& columns() const { return columns_; }

  /// Adds them to the summary, which starts with `recording`, `well` and `status`. Throws `input_error` if a row of the
  /// layout matches no well, or two match the same.
  void join_into(table& summary) const;

 private:
  struct entry {
    side_table::row source;
    std::string recording;
    /// Empty for all the recording's wells.
    std::string well;
    std::vector<std::string> values;
  };

  side_table file_;
  std::vector<std::string> columns_;
  std::vector<entry> entries_;
};

}  // namespace spikemine
