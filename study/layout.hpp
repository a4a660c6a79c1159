#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "datasets/side_table.hpp"
#include "study/inputs.hpp"

namespace spikemine::study {

/// What the user says of each recording or well, such as its group and its age.
class experiment_layout {
 public:
  /// Throws `input_error` unless each row names one of `inputs`.
  experiment_layout(const std::string& path, const std::string& encoding, std::span<const batch_input> inputs);

  /// Says which columns were taken.
  std::string note() const;
  std::span<const std::string> warnings() const { return file_.warnings; }

  /// The user's own columns, with a row for each of the summary's. Throws `input_error` if a row of the layout matches
  /// no well, or two match the same.
  table columns_for(const table& summary) const;

 private:
  struct entry {
    datasets::side_table::row source;
    std::string recording;
    /// Empty for all the recording's wells.
    std::string well;
    std::vector<std::string> values;
  };

  datasets::side_table file_;
  std::vector<std::string> columns_;
  std::vector<entry> entries_;
};

}  // namespace spikemine::study
