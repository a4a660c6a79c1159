#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <spikemine/error.hpp>
#include <spikemine/generate.hpp>

#include "api/calibration.hpp"
#include "bench/crossover.hpp"
#include "bench/measure.hpp"
#include "bench/mining.hpp"
#include "cli/recording_input.hpp"
#include "cli/search_options.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

option_list measuring_options(const std::string& runs) {
  return {{"runs", "N", "timed runs after a warm-up; a run of over a second is timed once", runs},
          {"charts", "DIR", "write an SVG chart of each experiment into this folder"}};
}

/// The folder for --charts, made now so that a bad one is refused before any measuring.
std::optional<std::filesystem::path> charts_folder(const arguments& args) {
  const auto folder = args.text("charts");
  std::error_code failure;
  if (folder) std::filesystem::create_directories(*folder, failure);
  if (failure) throw input_error(fmt::format("cannot make the folder {}: {}", printable(*folder), failure.message()));
  return folder;
}

/// `write_more` adds members to the JSON.
void write_figures(invocation& call, const bench::benchmark_result& result,
                   const std::function<void(json_writer&)>& write_more) {
  call.computed(result.run);
  const auto folder = charts_folder(call.args());
  for (std::size_t i = 0; i < result.figures.size(); ++i) {
    const bench::figure& measured = result.figures[i];
    if (folder) call.create(*folder / (measured.name + ".svg")).write(to_svg(measured, result.captions[i]));
    if (call.format() == result_format::table) call.out().write(result.captions[i] + '\n' + to_text(measured));
  }
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("machine", result.machine).key("workloads").begin_object();
      for (std::size_t i = 0; i < result.figures.size(); ++i) json.member(result.figures[i].name, result.captions[i]);
      write_more(json.end().member("measurements", to_table(result.figures)));
    });
  } else if (call.format() == result_format::csv) {
    call.out().write(to_csv(to_table(result.figures)));
    call.note("measured on " + result.machine);
  }
}

void check_large_experiments(const arguments& args) {
  for (const std::string& name : bench::large_mining_experiments()) {
    if (std::ranges::count(args.all("experiment"), name) == 0) continue;
    const auto is_given = [&](const option& each) { return args.given(each.name); };
    if (args.operands().empty() && std::ranges::none_of(search_options(""), is_given)) continue;
    throw input_error(fmt::format(
        "--experiment {} has its own recordings and searches; give it no RECORDING or search option", name));
  }
}

void run_mining(invocation& call) {
  const arguments& args = call.args();
  bench::mining_benchmark settings{.search = read_search_options(args),
                                   .experiments = args.all("experiment"),
                                   .runs = static_cast<unsigned>(*args.integer("runs", 1, 1000))};
  check_large_experiments(args);
  charts_folder(args);
  if (!args.operands().empty()) settings.spikes = read_input(call, args.operands()[0]);
  for (const option& each : input_options()) {
    if (!settings.spikes && args.given(each.name)) throw input_error(fmt::format("--{} needs a RECORDING", each.name));
  }
  write_figures(call, run_mining_benchmark(settings, call.where()), [](json_writer&) {});
}

void run_crossover(invocation& call) {
  charts_folder(call.args());
  const recording spikes = generate_culture().spikes;
  const bench::crossover_result found =
      bench::measure_crossover(spikes, *call.args().integer("runs", 1, 1000), call.where());
  const std::string saved = save_crossover(found.run.device_name, {found.reciprocal.slope, found.reciprocal.intercept});
  const std::string machine = bench::describe_machine(found.run.threads, found.run.device_name);
  const std::string caption = fmt::format("generated culture, {}; {}", counted(spikes.size(), "spike"), machine);
  write_figures(call, {{found.candidates}, {caption}, machine, found.run}, [&](json_writer& json) {
    for (const auto& [name, fit] : {std::pair("fit", found.reciprocal), std::pair("straight_line", found.straight)}) {
      json.key(name)
          .begin_object()
          .member("a", fit.slope)
          .member("b", fit.intercept)
          .member("rms_error", fit.error)
          .end();
    }
    json.member("saved", saved);
  });
  call.note(
      fmt::format("As a share of the threads that the card runs at once:\n"
                  "  {:.3f} / size + {:.3f} misses by {:.3f} (root mean square), and is saved in {}\n"
                  "  {:.3f} x size + {:.3f} misses by {:.3f}",
                  found.reciprocal.slope, found.reciprocal.intercept, found.reciprocal.error, printable(saved),
                  found.straight.slope, found.straight.intercept, found.straight.error));
}

}  // namespace

command bench_mining_command() {
  std::string names;
  for (const std::string& name : bench::mining_experiments()) names += (names.empty() ? "" : "|") + name;
  for (const std::string& name : bench::large_mining_experiments()) names += "|" + name;
  return {.name = "bench mining",
          .summary = "Time the mining engines against each other, on the GPU and the CPU",
          .operands = {"[RECORDING]"},
          .options = {{{"experiment", names, "run only this; repeat for several. The last two run only when named", "",
                        true}},
                      measuring_options("5"),
                      search_options("0:5"),
                      result_options(),
                      execution_options(),
                      input_options()},
          .example = "spikemine bench mining --experiment devices --charts charts",
          .run = run_mining};
}

command bench_crossover_command() {
  return {.name = "bench crossover",
          .summary = "Find where the hybrid should switch on this GPU, and save it",
          .options = {measuring_options("3"), result_options()},
          .example = "spikemine bench crossover",
          .run = run_crossover};
}

}  // namespace spikemine::cli
