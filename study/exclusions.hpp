#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include <spikemine/study.hpp>

#include "study/inputs.hpp"

namespace spikemine::study {

/// The intervals of `study_options::exclude_times_file`, if there is one, matched to the recordings.
class exclusion_plan {
 public:
  exclusion_plan(const study_options& options, std::span<const batch_input> inputs);

  /// `options`, with the intervals that apply to one recording.
  study_options applied(study_options options, const batch_input& input) const;

  /// Which columns were taken, and what is doubtful.
  std::span<const std::string> notes() const { return notes_; }
  std::span<const std::string> warnings() const { return warnings_; }

 private:
  /// By `batch_input::name`; those for every recording are under "".
  std::map<std::string, std::vector<time_interval>> intervals_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
};

}  // namespace spikemine::study
