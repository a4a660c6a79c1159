#include "bench/studies.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "bench/draws.hpp"
#include "core/stopwatch.hpp"
#include "core/table.hpp"

namespace spikemine::bench {
namespace {

const compare_options by_dose{.by = "compound", .dose = "dose"};

table with_measures(std::vector<column> columns, std::size_t measures) {
  for (std::size_t i = 0; i < measures; ++i) columns.emplace_back(fmt::format("m{}", i + 1));
  return {std::move(columns)};
}

std::vector<double> normals(draws& random, std::size_t count, double spread) {
  std::vector<double> values(count);
  for (double& each : values) each = spread * random.normal();
  return values;
}

bool holds(const table& rows, std::size_t row, double truth) {
  const auto low = number_in(rows.at(row, "low"));
  return low && *low <= truth && truth <= *number_in(rows.at(row, "high"));
}

}  // namespace

std::vector<simulated_study> simulated_studies() {
  using plates = std::vector<std::pair<int, int>>;
  const plates shared(4, {8, 8});
  const plates apart{{16, 0}, {16, 0}, {16, 0}, {0, 16}, {0, 16}, {0, 16}};
  const plates untreated(4, {8, 0});
  const compare_options by_area{.by = "group", .repeated = "day"};
  const compare_options by_share{.by = "group", .repeated = "day", .baseline = "1"};
  const compare_options by_day{.repeated = "day"};
  return {{"groups within plates", shared},
          {"one group a plate", apart},
          {"unequal groups within plates", {{20, 2}, {3, 12}, {10, 1}, {6, 0}}},
          {"unequal groups, one a plate", {{24, 0}, {6, 0}, {12, 0}, {24, 0}, {18, 0}, {0, 4}, {0, 9}}},
          {"four days, by area", shared, 4, 0, 1, by_area},
          {"four days, by area, one group a plate", apart, 4, 0, 1, by_area},
          {"two days, by share of the first", shared, 2, 0, 1, by_share},
          {"second day against first", untreated, 2, 0, 0, by_day},
          {"second day against first, recordings differ", untreated, 2, 0, 1, by_day},
          {"shift of 0.8 within plates", shared, 1, 0.8},
          {"shift of 3, one group a plate", apart, 1, 3},
          {"shift of 0.8 on the second day", untreated, 2, 0.8, 0, by_day}};
}

table wells_of(const simulated_study& study, std::size_t measures, std::uint64_t seed) {
  constexpr double usual_level = 20;  // so that a baseline is above 0
  draws random(seed);
  table wells = with_measures({"plate", "well", "group", "day"}, measures);
  for (std::size_t plate = 0; plate < study.plates.size(); ++plate) {
    const auto [controls, treated] = study.plates[plate];
    const std::vector<double> of_plate = normals(random, measures, 1);
    const std::vector<double> of_recording = normals(random, measures * study.days, study.recording_spread);
    for (int well = 0; well < controls + treated; ++well) {
      const std::vector<double> of_well = normals(random, measures, 1);
      for (int day = 0; day < study.days; ++day) {
        const bool is_shifted = study.options.by.empty() ? day > 0 : well >= controls;
        auto& cells = wells.rows.emplace_back(
            std::vector<table::cell>{fmt::format("P{}", plate + 1), fmt::format("W{}", well + 1),
                                     well < controls ? "control" : "drug", day + 1.0});
        for (std::size_t i = 0; i < measures; ++i) {
          cells.emplace_back(usual_level + of_plate[i] + of_recording[day * measures + i] + of_well[i] +
                             (study.days > 1 ? random.normal() : 0) + (is_shifted ? study.shift : 0));
        }
      }
    }
  }
  return wells;
}

table dosed_wells(std::size_t compounds, std::size_t measures, double ec50, std::uint64_t seed) {
  constexpr double noise = 0.08;
  constexpr double plate_spread = 0.3;  // of the logarithm of a plate's vehicle
  draws random(seed);
  table wells = with_measures({"plate", "compound", "dose"}, measures);
  for (std::size_t plate = 0; plate < 4 * compounds; ++plate) {
    const std::vector<double> of_plate = normals(random, measures, plate_spread);
    for (const double dose : {0.0, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0}) {
      for (int copy = 0; copy < 2; ++copy) {
        auto& cells = wells.rows.emplace_back(
            std::vector<table::cell>{fmt::format("P{}", plate + 1), fmt::format("C{}", plate / 4 + 1), dose});
        for (const double level : of_plate)
          cells.emplace_back(std::exp(level) * (1 / (1 + dose / ec50) + noise * random.normal()));
      }
    }
  }
  return wells;
}

study_score score_of(const simulated_study& study, std::size_t repeats, std::uint64_t seed, const execution& settings) {
  const table rows = compare(wells_of(study, repeats, seed), study.options, settings).comparisons;
  study_score score;
  for (std::size_t row = 0; row < rows.rows.size(); ++row) {
    score.found += number_in(rows.at(row, "p")).value_or(1) <= 0.05 ? 1 : 0;
    score.covered += holds(rows, row, study.shift) ? 1 : 0;
  }
  return score;
}

study_score score_of_doses(double ec50, std::size_t repeats, std::uint64_t seed, const execution& settings) {
  const table rows = *compare(dosed_wells(1, repeats, ec50, seed), by_dose, settings).doses;
  study_score score;
  for (std::size_t row = 0; row < rows.rows.size(); ++row) {
    const auto low = number_in(rows.at(row, "low"));
    if (!low) continue;
    ++score.found;
    score.covered += holds(rows, row, ec50) ? 1 : 0;
    score.widest_ratio = std::max(score.widest_ratio, *number_in(rows.at(row, "high")) / *low);
  }
  return score;
}

table run_study_accuracy(std::size_t repeats, std::uint64_t seed, const execution& settings) {
  table scores{{"design", "studies", "found", "covered", "widest_ratio"}};
  const auto add = [&](const std::string& name, const study_score& score) {
    scores.rows.push_back({name, std::uint64_t{repeats}, score.found, score.covered,
                           score.widest_ratio > 0 ? table::cell(score.widest_ratio) : table::cell()});
  };
  for (const simulated_study& each : simulated_studies()) add(each.name, score_of(each, repeats, seed++, settings));
  add("doses, EC50 of 1", score_of_doses(1, repeats, seed++, settings));
  add("doses, no response", score_of_doses(HUGE_VAL, repeats, seed, settings));
  return scores;
}

table run_study_speed(std::uint64_t seed, const execution& settings) {
  constexpr std::size_t measures = 50;
  table timings{{"design", "rows", "comparisons", "seconds", "peak_mb"}};
  const auto add = [&](const char* name, const table& wells, const compare_options& options) {
    const stopwatch watch;
    const std::uint64_t comparisons = compare(wells, options, settings).comparisons.rows.size();
    const double seconds = watch.seconds();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    timings.rows.push_back(
        {name, std::uint64_t{wells.rows.size()}, comparisons, seconds, static_cast<double>(usage.ru_maxrss) * 1024e-6});
  };
  // The peak is the process's so far, so the design that needs most comes last.
  using plates = std::vector<std::pair<int, int>>;
  add("two groups on one plate", wells_of({.plates = {{5000, 5000}}}, measures, seed), {.by = "group"});
  add("two groups on 209 plates", wells_of({.plates = plates(209, {24, 24})}, measures, seed), {.by = "group"});
  add("four days, by area", wells_of({.plates = plates(53, {24, 24}), .days = 4}, measures, seed),
      {.by = "group", .repeated = "day"});
  add("157 compounds at seven doses", dosed_wells(157, measures, 1, seed), by_dose);
  return timings;
}

}  // namespace spikemine::bench
