#include "bench/life/life.hpp"

#include <fmt/core.h>

#include <optional>
#include <stdexcept>

#include <spikemine/error.hpp>

#include "bench/life/methods.hpp"
#include "bench/measure.hpp"
#include "core/random.hpp"
#include "mining/event_stream.hpp"

namespace spikemine::bench {
namespace {

using life::board;
using life::method;

const char* device_of(const method& way) { return way.where->gpu() != nullptr ? "gpu" : "cpu"; }

void require(bool holds, const method& way, std::string_view otherwise) {
  if (!holds) throw std::logic_error(fmt::format("Life by {} on the {} {}", way.name, device_of(way), otherwise));
}

/// A pattern whose rows end in '/', with its corner at (`corner`, `corner`).
board drawn(std::string_view pattern, int corner) {
  constexpr int side = 37;
  board game{side, std::vector<life::cell>(side * side)};
  for (int row = corner, column = corner; const char mark : pattern) {
    game.cells[row % side * side + column % side] = mark == '#' ? 1 : 0;
    row += mark == '/' ? 1 : 0;
    column = mark == '/' ? corner : column + 1;
  }
  return game;
}

/// Both lie across the corner of the torus.
void check_patterns(backend& cpu, backend* gpu) {
  const board blinker = drawn(".../###/.../", 36);
  for (const method& way : methods_for(blinker, cpu, gpu)) {
    require(way.play(1).end == drawn(".#./.#./.#./", 36) && way.play(2).end == blinker, way, "breaks a blinker");
  }
  const std::string_view shape = ".#./..#/###/";
  const board glider = drawn(shape, 33);
  for (const method& way : methods_for(glider, cpu, gpu)) {
    require(way.play(12).end == drawn(shape, 36), way, "does not move a glider one cell in four generations");
  }
}

board random_board(int side, std::uint64_t seed) {
  board game{side, std::vector<life::cell>(static_cast<std::size_t>(side) * side)};
  random_source random(seed);
  for (life::cell& each : game.cells) each = random.below(2);
  return game;
}

struct method_timing {
  double kernel_seconds;
  double compute_seconds;
};

/// The first method to be timed sets `agreed`.
method_timing time_method(const method& way, const life_benchmark& settings, std::optional<board>& agreed) {
  std::vector<double> kernel_seconds;
  const auto play_once = [&] {
    const life::outcome result = way.play(settings.generations);
    if (!agreed) agreed = result.end;
    require(result.end == *agreed, way, "ends on another board than the nested loops");
    kernel_seconds.push_back(result.kernel_seconds);
    return result.compute_seconds;
  };
  const double compute_seconds = median_seconds(play_once, settings.runs);
  if (kernel_seconds.size() > 1) kernel_seconds.erase(kernel_seconds.begin());  // the warm-up
  return {median(kernel_seconds), compute_seconds};
}

void add_rows(table& rows, int side, const life_benchmark& settings, backend& cpu, backend* gpu, const job& voice) {
  check_fits(std::uint64_t{4} * side * side, "the board", voice);
  const board start = random_board(side, settings.seed);
  const double updates = static_cast<double>(start.cells.size()) * settings.generations;
  std::optional<board> agreed;
  std::optional<method_timing> loops;
  for (const method& way : methods_for(start, cpu, gpu)) {
    const std::string what = fmt::format("{0} on the {1} at {2} x {2}", way.name, device_of(way), side);
    voice.progress(what);
    try {
      const method_timing took = time_method(way, settings, agreed);
      if (!loops) loops = took;
      rows.rows.push_back({std::int64_t{side}, way.name, device_of(way), 1000 * took.kernel_seconds,
                           1000 * took.compute_seconds, updates / took.kernel_seconds,
                           loops->kernel_seconds / took.kernel_seconds, loops->compute_seconds / took.compute_seconds});
    } catch (const limit_error& cause) {
      voice.warn(fmt::format("{} is left out: {}", what, cause.what()));
    }
  }
}

}  // namespace

life_benchmark_result run_life_benchmark(const life_benchmark& settings, const execution& where) {
  const job voice(where);
  execution silent = where;
  silent.on_progress = nullptr;
  backend fastest(silent);
  start_gpu_if_any(fastest);
  backend* gpu = fastest.gpu() != nullptr ? &fastest : nullptr;
  silent.device = device_choice::cpu;
  backend cpu(silent);

  life_benchmark_result result{.measurements = {{"side", "method", "device", "kernel_ms", "compute_ms", "updates_per_s",
                                                 "kernel_speedup", "compute_speedup"}},
                               .machine = describe_machine(fastest)};
  result.run = fastest.run("", [&] {
    check_patterns(cpu, gpu);
    for (const int side : settings.sides) add_rows(result.measurements, side, settings, cpu, gpu, voice);
  });
  return result;
}

}  // namespace spikemine::bench
