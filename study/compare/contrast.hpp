#pragma once

// One group against its control, by the test that the design allows.

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/compare/design.hpp"
#include "study/statistics/estimate.hpp"

namespace spikemine::study {

/// One measure in the wells of one arm.
struct arm_values {
  arm_values(const study_design& design, const panel& part, const arm& wells, const measure_values& measure);

  struct on_plate {
    level plate;
    /// In ascending order.
    std::vector<double> values;
  };

  /// In order; only those with a value.
  std::vector<on_plate> plates;
  const arm& source;
  /// For each of the arm's wells; `undefined` too.
  std::vector<double> values;
  std::size_t undefined_wells = 0;
  bool has_well_twice = false;
};

enum class test_kind { none, mann_whitney, van_elteren, plate_t, wilcoxon, plate_paired_t };

enum class contrast_status { ok, same_well_twice, too_few_plates, too_few_wells, no_variation };

std::string_view name_of(test_kind test);
std::string_view name_of(contrast_status status);

/// The wells of one side that a test used.
struct side_summary {
  std::size_t wells = 0;
  std::size_t undefined_wells = 0;
  std::size_t plates = 0;
  double median = undefined;
};

struct contrast {
  estimate found;
  test_kind test = test_kind::none;
  contrast_status status = contrast_status::ok;
  side_summary group;
  side_summary control;
  /// Of the wells about the mean of their side.
  double deviation = undefined;
  /// Wells on plates that lack the other side.
  std::size_t unmatched_wells = 0;
  /// Whether no outcome of the rank test could have p <= 0.05, so that the estimate is of means.
  bool is_too_small_for_ranks = false;
  /// Whether ties left the ranks a difference of 0 that its p or its interval belies, so that it is of means too.
  bool is_mostly_tied = false;
};

/// `is_flag` if the values are 0 and 1, whose shares are compared.
contrast contrast_between(const arm_values& group, const arm_values& control, bool is_flag);

/// The same wells at two times.
contrast paired_contrast(const arm_values& later, const arm_values& baseline, bool is_flag);

}  // namespace spikemine::study
