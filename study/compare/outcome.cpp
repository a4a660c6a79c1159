#include "study/compare/outcome.hpp"

#include <cmath>
#include <map>
#include <set>

#include "study/statistics/means.hpp"

namespace spikemine::study {
namespace {

/// `doses` are the arms of one group. Each plate's values become percent of the median of its vehicle.
dose_curve curve_of(std::span<const arm_values> doses, const arm_values& vehicle) {
  dose_curve curve{.group = doses[0].source.group};
  std::map<level, double> scales;
  std::vector<dose_response> points;
  bool has_well_twice = vehicle.has_well_twice;
  bool has_values = false;
  for (const arm_values& dose : doses) {
    has_well_twice = has_well_twice || dose.has_well_twice;
    has_values = has_values || !dose.plates.empty();
    curve.undefined_wells += dose.undefined_wells;
    for (const auto& [plate, values] : dose.plates) {
      const auto own = std::ranges::lower_bound(vehicle.plates, plate, {}, &arm_values::on_plate::plate);
      const double median = own != vehicle.plates.end() && own->plate == plate ? median_of(own->values) : 0;
      if (median <= 0) continue;
      if (scales.emplace(plate, 100 / median).second) {
        for (const double value : own->values) points.push_back({0, value * scales[plate], plate});
      }
      for (const double value : values) points.push_back({dose.source.dose, value * scales[plate], plate});
      curve.wells += values.size();
    }
  }
  curve.plates = scales.size();
  if (has_well_twice) {
    curve.fit.status = fit_status::same_well_twice;
  } else if (points.empty()) {
    curve.fit.status = has_values ? fit_status::no_vehicle : fit_status::too_few_doses;
  } else {
    curve.fit = fit_hill(points);
  }
  // A dose that silences its wells leaves them no value, and must not pass for one that does nothing.
  if (curve.fit.status == fit_status::flat && doses.back().plates.empty())
    curve.fit.status = fit_status::undefined_at_top;
  return curve;
}

panel_outcome outcome_in(const job& host, const study_design& design, const panel& part,
                         const measure_values& measure) {
  const bool is_paired = design.over_time == time_use::paired;
  const bool is_flag = measure.declared.type == column_type::flag && (is_paired || design.over_time == time_use::none);
  const arm_values control(design, part, part.control, measure);
  panel_outcome outcome{&measure, &part};
  std::vector<arm_values> of_group;
  for (std::size_t i = 0; i < part.others.size(); ++i) {
    host.check_stop();
    const arm_values& own = of_group.emplace_back(design, part, part.others[i], measure);
    outcome.contrasts.push_back(is_paired ? paired_contrast(own, control, is_flag)
                                          : contrast_between(own, control, is_flag));
    if (i + 1 < part.others.size() && part.others[i + 1].group == part.others[i].group) continue;
    if (design.doses) outcome.curves.push_back(curve_of(of_group, control));
    of_group.clear();
  }
  return outcome;
}

}  // namespace

study_outcome outcome_of(job& host, const study_design& design) {
  const std::size_t panels = design.panels.size();
  study_outcome outcome(design.measures.size() * panels);
  host.threads().for_each(outcome.size(), [&](std::size_t i, unsigned) {
    outcome[i] = outcome_in(host, design, design.panels[i % panels], design.measures[i / panels]);
  });
  return outcome;
}

}  // namespace spikemine::study
