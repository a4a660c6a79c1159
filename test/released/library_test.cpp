// A program written against the public headers of 0.1.0, with designated and with positional initializers.

#include <spikemine/analyze.hpp>
#include <spikemine/generate.hpp>
#include <spikemine/mine.hpp>
#include <spikemine/read.hpp>
#include <spikemine/snp.hpp>
#include <spikemine/summary.hpp>
#include <spikemine/version.hpp>

#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("a program for the library of 0.1.0 still works", "[released]") {
  const execution where{device_choice::cpu, 2, 0, {}, {}, {}};
  const read_options reading{"", {}, {}, second, {}, selection{{}, {}, {"A1"}, {}, 0, {}}};
  const recording_file file = read_recording(source_path("test/released/0.1.0/plate.csv"), reading, where);
  CHECK(file.format == "delimited");
  const recording_summary summary = summarise(file.spikes);
  CHECK(summary.wells.at(0).spikes == file.spikes.size());
  CHECK(summary.rate_hz(summary.spikes) > 0);

  const analysis_options options{millisecond, 25 * millisecond, 0.05, 1.4, 2048, {time_interval{0, 1}}, 0, 1, {}, 1};
  const analysis_result result = analyze(file.spikes, options, where);
  const well_findings& found = result.wells.at(0);
  CHECK(found.links.at(0).kind == link_kind::excitatory);
  CHECK(found.links[0].delay_ms == Approx(4).margin(0.1));
  CHECK(found.artefacts.at(0).kind == artefact_kind::duplicate);
  CHECK(found.controls.size() == 1);
  const episode pattern = found.sequences.at(0).pattern;
  CHECK(count(file.spikes, {&pattern, 1}, where).counts[0] == found.sequences[0].count);
  CHECK(mine(file.spikes, {.gaps = {{0, 5 * millisecond}}, .min_count = 20}, where).levels.at(1).frequent > 0);

  CHECK(recording({channel{"a", "A1", electrode_position{1, 2}, "good"}}, {1}, {0}, {"B1"}, {2}).wells().size() == 2);
  CHECK(generate_sym26(1).planted.size() == 3);
  CHECK(snp::numbers(snp::generate("pi1"), {.up_to = 3}).numbers.size() == 2);
  CHECK(!version().empty());
}

}  // namespace
}  // namespace spikemine::test
