#pragma once

#include <optional>
#include <string>
#include <vector>

#include <spikemine/table.hpp>

#include "results/page_factor.hpp"

namespace spikemine::results {

/// The dots of the figures. Each list has an item for each.
struct page_wells {
  /// The group, the plate, the time if there is one, those of --within, and then any others.
  std::vector<page_factor> factors;
  /// The same number for the same well.
  std::vector<std::size_t> wells;
  std::vector<std::string> names;
  std::vector<double> doses;
  /// A list for each measure. What is undefined is not a number.
  std::vector<std::vector<double>> values;
};

struct study_wells {
  /// "none", "paired", "area" or "share".
  std::string over_time;
  /// The heading of the doses, if there are any. The first group is then the vehicle.
  std::string dose;
  std::vector<std::string> within;
  std::vector<column> measures;
  /// For each level of the time.
  std::vector<double> time_positions;
  /// The values that went into the tests.
  page_wells tested;
  /// Every recording, if an area or a share was made of them.
  std::optional<page_wells> recorded;
};

struct study_page {
  std::string command;
  std::string methods;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  study_wells wells;
};

/// The text of study.html.
std::string study_html(const study_page& page, const table& comparisons, const std::optional<table>& doses);

}  // namespace spikemine::results
