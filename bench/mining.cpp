#include "bench/mining.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>
#include <spikemine/generate.hpp>

#include "bench/mining_arrays.hpp"
#include "bench/mining_lab.hpp"
#include "core/text.hpp"

namespace spikemine::bench {
namespace {

using enum mining_engine;

const axis milliseconds{"milliseconds", true};
const axis episode_size{"episode_size"};
const axis support{"min_count"};

/// The search itself, and three that ask for more occurrences.
std::vector<workload> at_rising_supports(mining_lab& lab, const workload& work) {
  std::vector<workload> all{work};
  for (const double factor : {1.25, 1.5, 2.0}) {
    mining_options options = work.options;
    options.min_count = static_cast<std::uint64_t>(factor * options.min_count);
    if (options.min_count > all.back().options.min_count) all.push_back(lab.prepare(*work.spikes, options));
  }
  return all;
}

void add_levels(figure& measured, const std::string& line, const timing& times) {
  for (const level_report& level : std::span(times.levels).subspan(1))
    measured.add(line, level.size, 1000 * level.seconds);
}

figure lists_alone(mining_lab& lab, const workload& work) {
  figure measured{.title = "The lists engine", .x = support, .y = milliseconds};
  lab.add_lists(measured, work, work.options.min_count);
  return measured;
}

figure by_size(mining_lab& lab, const workload& work) {
  figure measured{.title = "PTPE, MTPE and the hybrid, by episode size", .x = episode_size, .y = milliseconds};
  for (const mining_engine engine : {ptpe, mtpe, hybrid}) {
    const contender who{&lab.fastest(), engine};
    add_levels(measured, who.name(), lab.time(work, who));
  }
  return measured;
}

figure by_passes(mining_lab& lab, const workload& work) {
  figure measured{.title = "Two passes against one", .x = episode_size, .y = {"milliseconds"}};
  for (const bool preelim : {false, true}) {
    const contender who{&lab.fastest(), hybrid, preelim};
    add_levels(measured, who.name() + (preelim ? ", two passes" : ", one pass"), lab.time(work, who));
  }
  return measured;
}

figure by_removal(mining_lab& lab, const workload& work) {
  figure measured{.title = "Candidates of two or more channels that each pass removes", .x = support, .y = {"percent"}};
  for (const workload& each : at_rising_supports(lab, work)) {
    level_report total;
    for (const level_report& level : lab.time(each, {&lab.fastest(), hybrid}).levels) {
      if (level.size == 1) continue;
      total.candidates += level.candidates;
      total.removed_by_preelim += level.removed_by_preelim;
      total.removed_by_count += level.removed_by_count;
    }
    if (total.candidates == 0) continue;
    measured.add("PreElim", each.options.min_count, 100.0 * total.removed_by_preelim / total.candidates);
    measured.add("exact count", each.options.min_count, 100.0 * total.removed_by_count / total.candidates);
  }
  return measured;
}

figure by_processor(mining_lab& lab, const workload& work) {
  figure measured{.title = "The GPU against CPU threads", .x = support, .y = milliseconds};
  for (const workload& each : at_rising_supports(lab, work)) {
    for (backend* device : lab.devices()) {
      const contender who{device, device->gpu() != nullptr ? hybrid : ptpe};
      measured.add(who.name(), each.options.min_count, 1000 * lab.time(each, who).seconds);
    }
    lab.add_lists(measured, each, each.options.min_count);
  }
  return measured;
}

/// Copies of a recording, either one after another or, on new channels, side by side and turned in time so that they
/// do not burst together.
recording repeat(const recording& spikes, std::size_t copies, bool side_by_side) {
  const time_interval extent = spikes.extent();
  const tick length = extent.to - extent.from + second;
  if (length > max_time / static_cast<tick>(copies)) throw limit_error("the recording is too long to be repeated");
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (std::size_t copy = 0; copy < copies; ++copy) {
    for (std::size_t i = 0; i < spikes.size(); ++i) {
      const tick time = spikes.times()[i] - spikes.times().front();
      times.push_back(side_by_side ? (time + length / copies * copy) % length : time + length * copy);
      ids.push_back(channels.size() + spikes.channel_ids()[i]);
    }
    for (const channel& each : spikes.channels()) {
      channels.push_back({side_by_side ? fmt::format("{} {}", copy, each.label) : each.label, each.well});
    }
  }
  return {std::move(channels), std::move(times), std::move(ids)};
}

figure by_length(mining_lab& lab, const workload& work) {
  figure measured{.title = "Growth with the recording's length", .x = {"copies_end_to_end", true}, .y = milliseconds};
  for (const std::size_t copies : {1, 2, 5, 10}) {
    const recording longer = repeat(*work.spikes, copies, false);
    mining_options options = work.options;
    options.min_count *= copies;
    lab.add_lists(measured, lab.prepare(longer, options), copies);
  }
  return measured;
}

figure by_channels(mining_lab& lab, const workload& work) {
  figure measured{.title = "Growth with the number of channels", .x = {"channels", true}, .y = milliseconds};
  for (const std::size_t copies : {1, 2, 4, 8}) {
    const recording wider = repeat(*work.spikes, copies, true);
    lab.add_lists(measured, lab.prepare(wider, work.options), wider.channels().size());
  }
  return measured;
}

figure by_threads(mining_lab& lab, const workload& work) {
  figure measured{.title = "Growth with CPU threads", .x = {"threads", true}, .y = milliseconds};
  execution where = lab.on_cpu();
  for (const unsigned most = lab.cpu().host().threads().size(); where.threads != most || measured.lines.empty();) {
    where.threads = measured.lines.empty() ? 1 : std::min(2 * where.threads, most);
    backend team(where);
    for (const contender who : {contender{&team, ptpe}, contender{&team, lists}}) {
      measured.add(who.name(), where.threads, 1000 * lab.time(work, who).seconds);
    }
  }
  return measured;
}

struct experiment {
  std::string_view name;
  figure (*run)(mining_lab&, const workload&);
};

constexpr std::array<experiment, 8> experiments{{{"lists", lists_alone},
                                                 {"sizes", by_size},
                                                 {"passes", by_passes},
                                                 {"removal", by_removal},
                                                 {"devices", by_processor},
                                                 {"length", by_length},
                                                 {"channels", by_channels},
                                                 {"threads", by_threads}}};

struct large_experiment {
  std::string_view name;
  figure (*run)(mining_lab&);
};

constexpr std::array<large_experiment, 2> large_experiments{
    {{"large", large_workloads}, {"hybrid", beside_the_hybrid}}};

}  // namespace

std::vector<std::string> mining_experiments() {
  std::vector<std::string> names(experiments.size());
  std::ranges::transform(experiments, names.begin(), &experiment::name);
  return names;
}

std::vector<std::string> large_mining_experiments() {
  std::vector<std::string> names(large_experiments.size());
  std::ranges::transform(large_experiments, names.begin(), &large_experiment::name);
  return names;
}

benchmark_result run_mining_benchmark(const mining_benchmark& settings, const execution& where) {
  mining_lab lab(where, settings.runs);
  benchmark_result result{.machine = lab.machine()};
  const recording sym26 = settings.spikes ? recording() : generate_sym26().spikes;
  const recording culture = settings.spikes ? recording() : generate_culture({.duration = 600 * second}).spikes;
  const auto is_named = [&](std::string_view name) { return std::ranges::count(settings.experiments, name) > 0; };
  const auto measure = [&](std::string_view name, const std::string& mined, const std::function<figure()>& run) {
    if (where.on_progress) where.on_progress(fmt::format("measuring {}", name));
    result.figures.push_back(run());
    result.figures.back().name = name;
    result.captions.push_back(fmt::format("{}; {}", mined, result.machine));
  };
  result.run = lab.fastest().run("all", [&] {
    for (const experiment& each : experiments) {
      if (!settings.experiments.empty() && !is_named(each.name)) continue;
      if (each.run == by_channels && !settings.spikes) {
        mining_options options = settings.search;
        if (options.min_count == 0) options.min_count = 200;
        measure(each.name, fmt::format("generated cultures of 10 minutes, min-count {}", options.min_count),
                [&] { return by_generated_channels(lab, options); });
        continue;
      }
      const bool on_sym26 = each.run == by_size;  // as in the slides
      const recording& generated = on_sym26 ? sym26 : culture;
      const char* origin = on_sym26 ? "sym26, " : "generated culture, ";
      const workload work = lab.prepare(settings.spikes ? *settings.spikes : generated, settings.search);
      measure(
          each.name,
          fmt::format("{}{}, min-count {}, {}", settings.spikes ? "" : origin, counted(work.spikes->size(), "spike"),
                      work.options.min_count, counted(work.answer.size(), "episode")),
          [&] { return each.run(lab, work); });
    }
    for (const large_experiment& each : large_experiments) {
      if (is_named(each.name)) measure(each.name, "generated cultures", [&] { return each.run(lab); });
    }
  });
  return result;
}

}  // namespace spikemine::bench
