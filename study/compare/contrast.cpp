#include "study/compare/contrast.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "study/statistics/means.hpp"
#include "study/statistics/rank_tests.hpp"

namespace spikemine::study {
namespace {

/// Wells that changed alike within their plates are not independent. A test of that has little power, so its level is
/// lax; but less so for two plates, whose means alone could show next to nothing.
bool plates_changed_differently(std::span<const std::vector<double>> changes) {
  return p_of_equal_means(changes) <= (changes.size() > 2 ? 0.25 : 0.05);
}

std::vector<double> ascending(std::vector<double> values) {
  std::ranges::sort(values);
  return values;
}

std::vector<double> pooled(const arm_values& side) {
  std::vector<double> all;
  for (const arm_values::on_plate& each : side.plates) all.insert(all.end(), each.values.begin(), each.values.end());
  return all;
}

std::vector<double> plate_means(const arm_values& side) {
  std::vector<double> means;
  for (const arm_values::on_plate& each : side.plates) means.push_back(mean_of(each.values));
  return ascending(std::move(means));
}

void describe_sides(contrast& made, const std::vector<double>& group, const std::vector<double>& control) {
  made.group.wells = group.size();
  made.control.wells = control.size();
  made.group.median = median_of(group);
  made.control.median = median_of(control);
  if (group.empty() || control.empty() || group.size() + control.size() == 2) return;
  const auto degrees = static_cast<double>(group.size() + control.size() - 2);
  made.deviation = std::sqrt((squares_about_mean(group) + squares_about_mean(control)) / degrees);
}

/// Keeps the difference, and drops the rest.
void refuse_test(contrast& made, contrast_status reason) {
  made.found = {.difference = made.found.difference};
  made.test = test_kind::none;
  made.status = reason;
  made.is_too_small_for_ranks = made.is_mostly_tied = false;
}

/// Takes the p of a rank test, and its estimate unless `of_means` must stand in.
void take_ranks(contrast& made, const estimate& of_ranks, bool is_flag, const std::function<estimate()>& of_means) {
  made.is_too_small_for_ranks = std::isnan(of_ranks.low);
  const bool is_at_odds = of_ranks.p <= 2 * tail_outside_interval || (of_ranks.low == of_ranks.high && of_ranks.p < 1);
  made.is_mostly_tied = !is_flag && of_ranks.difference == 0 && is_at_odds;
  made.found = is_flag || made.is_too_small_for_ranks || made.is_mostly_tied ? of_means() : of_ranks;
  made.found.p = of_ranks.p;
}

void test_ranks(contrast& made, std::span<const stratum> strata, bool is_flag) {
  made.test = strata.size() == 1 ? test_kind::mann_whitney : test_kind::van_elteren;
  take_ranks(made, rank_sum_test(strata), is_flag,
             [&] { return is_flag ? difference_of_shares(strata) : t_test(strata); });
}

void test_within_plates(contrast& made, std::span<const stratum> shared, bool is_flag) {
  std::vector<double> group;
  std::vector<double> control;
  for (const stratum& each : shared) {
    group.insert(group.end(), each.group.begin(), each.group.end());
    control.insert(control.end(), each.control.begin(), each.control.end());
  }
  describe_sides(made, group, control);
  made.group.plates = made.control.plates = shared.size();
  test_ranks(made, shared, is_flag);
}

void test_between_plates(contrast& made, const arm_values& group, const arm_values& control, bool is_flag) {
  describe_sides(made, pooled(group), pooled(control));
  made.group.plates = group.plates.size();
  made.control.plates = control.plates.size();
  if (group.plates.empty() || control.plates.empty()) return;
  const std::vector<double> of_group = plate_means(group);
  const std::vector<double> of_control = plate_means(control);
  const std::array<stratum, 1> means{{{of_group, of_control}}};
  if (made.group.wells == made.group.plates && made.control.wells == made.control.plates)
    return test_ranks(made, means, is_flag);
  made.test = test_kind::plate_t;
  made.found = t_test(means);
  if (std::min(made.group.plates, made.control.plates) < 2) refuse_test(made, contrast_status::too_few_plates);
}

/// Those of `other` that have no row at this time, though their plate has. Some tables omit silent wells.
std::size_t wells_missing_from(const arm& time, const arm& other) {
  std::set<level> plates;
  for (const tested_well& each : time.wells) plates.insert(each.plate);
  return std::ranges::count_if(other.wells, [&](const tested_well& each) {
    return plates.contains(each.plate) && !std::ranges::binary_search(time.wells, each.well, {}, &tested_well::well);
  });
}

contrast checked(contrast made, const arm_values& group, const arm_values& control) {
  made.group.undefined_wells += group.undefined_wells;
  made.control.undefined_wells += control.undefined_wells;
  if (group.has_well_twice || control.has_well_twice) {
    refuse_test(made, contrast_status::same_well_twice);
  } else if (std::min(made.group.wells, made.control.wells) < 2) {
    refuse_test(made, contrast_status::too_few_wells);
  } else if (made.status == contrast_status::ok && std::isnan(made.found.p)) {
    refuse_test(made, contrast_status::no_variation);
  }
  return made;
}

}  // namespace

arm_values::arm_values(const study_design& design, const panel& part, const arm& wells, const measure_values& measure)
    : source(wells) {
  std::map<level, std::vector<double>> by_plate;
  for (const tested_well& each : wells.wells) {
    values.push_back(design.value_of(each, part, measure));
    has_well_twice = has_well_twice || each.is_there_twice;
    if (std::isnan(values.back())) {
      ++undefined_wells;
    } else {
      by_plate[each.plate].push_back(values.back());
    }
  }
  for (auto& [plate, own] : by_plate) plates.push_back({plate, ascending(std::move(own))});
}

std::string_view name_of(test_kind test) {
  constexpr std::array names{"none", "mann_whitney", "van_elteren", "plate_t", "wilcoxon", "plate_paired_t"};
  return names.at(static_cast<std::size_t>(test));
}

std::string_view name_of(contrast_status status) {
  constexpr std::array names{"ok", "same_well_twice", "too_few_plates", "too_few_wells", "no_variation"};
  return names.at(static_cast<std::size_t>(status));
}

contrast contrast_between(const arm_values& group, const arm_values& control, bool is_flag) {
  std::vector<stratum> shared;
  for (const arm_values::on_plate& each : group.plates) {
    const auto same = std::ranges::lower_bound(control.plates, each.plate, {}, &arm_values::on_plate::plate);
    if (same != control.plates.end() && same->plate == each.plate) shared.push_back({each.values, same->values});
  }
  contrast made;
  if (shared.empty()) {
    test_between_plates(made, group, control, is_flag);
  } else {
    test_within_plates(made, shared, is_flag);
    made.unmatched_wells = group.values.size() - group.undefined_wells - made.group.wells;
  }
  return checked(made, group, control);
}

contrast paired_contrast(const arm_values& later, const arm_values& baseline, bool is_flag) {
  std::vector<double> after;
  std::vector<double> before;
  std::vector<double> changes;
  std::map<level, std::vector<double>> by_plate;
  const std::vector<tested_well>& first = baseline.source.wells;
  for (std::size_t i = 0; i < later.values.size(); ++i) {
    const tested_well& well = later.source.wells[i];
    const auto same = std::ranges::lower_bound(first, well.well, {}, &tested_well::well);
    if (same == first.end() || same->well != well.well) continue;
    const double start = baseline.values[same - first.begin()];
    if (std::isnan(later.values[i] - start)) continue;
    after.push_back(later.values[i]);
    before.push_back(start);
    changes.push_back(later.values[i] - start);
    by_plate[well.plate].push_back(changes.back());
  }
  contrast made;
  describe_sides(made, after, before);
  made.group.plates = made.control.plates = by_plate.size();
  made.group.undefined_wells = wells_missing_from(later.source, baseline.source);
  made.control.undefined_wells = wells_missing_from(baseline.source, later.source);
  made.unmatched_wells = later.values.size() - later.undefined_wells - changes.size();
  if (changes.empty()) return checked(made, later, baseline);

  std::vector<std::vector<double>> plates;
  std::vector<double> mean_changes;
  for (auto& [plate, own] : by_plate) mean_changes.push_back(mean_of(plates.emplace_back(std::move(own))));
  if (plates_changed_differently(plates)) {
    made.test = test_kind::plate_paired_t;
    made.found = paired_t_test(mean_changes);
  } else {
    made.test = test_kind::wilcoxon;
    take_ranks(made, signed_rank_test(changes), is_flag,
               [&] { return is_flag ? paired_difference_of_shares(changes) : paired_t_test(changes); });
  }
  return checked(made, later, baseline);
}

}  // namespace spikemine::study
