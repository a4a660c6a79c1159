#include "bench/mining_arrays.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include <spikemine/generate.hpp>

namespace spikemine::bench {
namespace {

figure against_channels(std::string title) {
  return {.title = std::move(title), .x = {"channels", true}, .y = {"milliseconds", true}};
}

mining_options at_least(std::uint64_t min_count) { return {.gaps = {{0, 5 * millisecond}}, .min_count = min_count}; }

}  // namespace

figure by_generated_channels(mining_lab& lab, const mining_options& options) {
  figure measured = against_channels("Growth with the number of channels");
  for (std::uint32_t channels = 64; channels <= 4096; channels *= 2) {
    const recording spikes = generate_culture({.channels = channels, .duration = 600 * second}).spikes;
    lab.add_lists(measured, lab.prepare(spikes, options), channels);
  }
  return measured;
}

figure large_workloads(mining_lab& lab) {
  struct large_workload {
    const char* name;
    std::uint32_t channels;
    tick seconds;
    std::uint64_t min_count;
  };
  constexpr std::array<large_workload, 3> all{
      {{"hd-1024", 1024, 1800, 400}, {"hd-4096", 4096, 1800, 600}, {"two-days", 60, tick{48} * 3600, 5000}}};
  figure measured = against_channels("Large arrays and long recordings");
  for (const large_workload& each : all) {
    const recording spikes = generate_culture({.channels = each.channels, .duration = each.seconds * second}).spikes;
    lab.add_lists(measured, lab.prepare(spikes, at_least(each.min_count)), each.channels,
                  fmt::format("{}: ", each.name));
  }
  return measured;
}

figure beside_the_hybrid(mining_lab& lab) {
  constexpr double minute = 60;
  figure measured = against_channels("The lists engine and the hybrid on growing arrays");
  const contender hybrid{&lab.fastest(), mining_engine::hybrid};
  // Its work is candidates times spikes, and so grows with the fourth power of the channels.
  for (std::uint32_t channels = 64;; channels += channels / 2) {
    const recording spikes = generate_culture({.channels = channels, .duration = 1800 * second}).spikes;
    const workload work = lab.prepare(spikes, at_least(400));
    lab.add_lists(measured, work, channels);
    const double seconds = lab.time(work, hybrid).seconds;
    measured.add(hybrid.name(), channels, 1000 * seconds);
    if (seconds * std::pow(1.5, 4) > minute) return measured;
  }
}

}  // namespace spikemine::bench
