#pragma once

// Simulated studies, on which `compare` is scored and timed.

#include <cstdint>
#include <string>
#include <vector>

#include <spikemine/compare.hpp>

namespace spikemine::bench {

/// Plates differ from each other as much as the wells of one do: by 1.
struct simulated_study {
  std::string name;
  /// For each plate, its numbers of control and of treated wells.
  std::vector<std::pair<int, int>> plates;
  /// How often each well is recorded. It keeps its own level, and gets as much noise again.
  int days = 1;
  /// What the treatment adds. If no well is treated, what each day after the first adds.
  double shift = 0;
  /// By how much a plate's recording differs from its others, in all its wells alike.
  double recording_spread = 0;
  compare_options options{.by = "group"};
};

std::vector<simulated_study> simulated_studies();

/// Each of the `measures` is drawn anew, and so is a study of its own.
table wells_of(const simulated_study& study, std::size_t measures, std::uint64_t seed);

/// Four plates with a vehicle and seven doses in duplicate for each of the `compounds`. Responses fall along a Hill
/// curve with this EC50, or are flat if it is infinite, and have noise of 8% of the vehicle's.
table dosed_wells(std::size_t compounds, std::size_t measures, double ec50, std::uint64_t seed);

struct study_score {
  /// Studies with p <= 0.05, or with an EC50.
  std::uint64_t found = 0;
  /// Those whose interval holds the truth.
  std::uint64_t covered = 0;
  /// For doses, the greatest ratio of an interval's ends.
  double widest_ratio = 0;
};

study_score score_of(const simulated_study& study, std::size_t repeats, std::uint64_t seed, const execution& settings);
study_score score_of_doses(double ec50, std::size_t repeats, std::uint64_t seed, const execution& settings);

/// A row for each simulated study.
table run_study_accuracy(std::size_t repeats, std::uint64_t seed, const execution& settings);

/// The time and the memory for about 10,000 wells with 50 measures.
table run_study_speed(std::uint64_t seed, const execution& settings);

}  // namespace spikemine::bench
