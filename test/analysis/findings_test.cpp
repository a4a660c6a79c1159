#include <spikemine/analyze.hpp>
#include <spikemine/generate.hpp>
#include <spikemine/mine.hpp>
#include <spikemine/read.hpp>

#include "bench/accuracy.hpp"
#include "bench/draws.hpp"
#include "test/analysis/small_network.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {

TEST_CASE("indirect links and common input are removed", "[analysis][backend]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  small_network network;
  network.link('A', 'B', 4, 0.6).link('B', 'C', 7, 0.6).link('D', 'E', 3, 0.6).link('D', 'F', 9, 0.6);
  const analysis_result result = analyze(network.spikes(), searching_by(method), device_under_test());
  CHECK(links_of(result) == names{"AB", "BC", "DE", "DF"});
  CHECK(sequences_of(result) == names{"ABC", "DEF"});
  for (const significant_sequence& sequence : result.wells[0].sequences) {
    CHECK(sequence.count == count(result.spikes, {&sequence.pattern, 1}).counts[0]);
    const bool first = sequence.pattern.channels[0] == 0;
    CHECK(sequence.delays_ms[0] == Approx(first ? 4 : 3).margin(0.1));
    CHECK(sequence.delays_ms[1] == Approx(first ? 7 : 6).margin(0.1));
  }
}

TEST_CASE("for the window test, a faint peak is a link if it is sharp, or if the strong links are not much stronger",
          "[analysis]") {
  const auto with_faint_link = [](double share_of_others, tick jitter) {
    small_network network;
    network.link('A', 'B', 4, share_of_others).link('C', 'D', 4, share_of_others).link('E', 'F', 9, 0.12, jitter);
    return links_of(analyze(network.spikes(), searching_by(link_rule::window)));
  };
  CHECK(with_faint_link(0.9, 2500 * microsecond) == names{"AB", "CD"});
  CHECK(with_faint_link(0.9, 400 * microsecond) == names{"AB", "CD", "EF"});
  CHECK(with_faint_link(0.2, 2500 * microsecond) == names{"AB", "CD", "EF"});
}

TEST_CASE("the links of a planted chain are its steps", "[analysis][long]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  const synthetic_recording culture = generate_culture();
  const analysis_result result = analyze(culture.spikes, searching_by(method));
  names steps;
  for (const planted_chain& chain : culture.planted) {
    for (std::size_t i = 1; i < chain.channels.size(); ++i) steps.push_back(chain.channels[i - 1] + chain.channels[i]);
  }
  std::ranges::sort(steps);
  CHECK(links_of(result) == steps);
  CHECK(result.wells[0].links.size() == steps.size());
  CHECK(sequences_of(result).size() == culture.planted.size());
  CHECK(result.wells[0].sequences.size() == culture.planted.size());
}

TEST_CASE("a direct link stays beside an indirect path of the same delay", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  small_network network;
  network.link('A', 'B', 4, 0.4).link('B', 'C', 7, 0.4).link('A', 'C', 11, 0.3);
  CHECK(links_of(analyze(network.spikes(), searching_by(method))) == names{"AB", "AC", "BC"});
}

TEST_CASE("a source's doublets make no link back to it, and a mutual link stays", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  small_network network;
  network.link('H', 'A', 900, 1).link('H', 'A', 908, 0.7).link('A', 'B', 3, 0.5);
  network.link('C', 'D', 4, 0.5).link('D', 'C', 4, 0.3);
  CHECK(links_of(analyze(network.spikes(), searching_by(method))) == names{"AB", "CD", "DC"});
}

TEST_CASE("two independent links are never joined into one sequence", "[analysis]") {
  small_network network;
  for (int more = 0; more < 6; ++more) network.link('G', 'A', 700 + 313 * more, 1).link('H', 'C', 900 + 419 * more, 1);
  network.link('A', 'B', 12, 1).link('C', 'D', 12, 1);
  CHECK(sequences_of(analyze(network.spikes(), {.min_effect = 1})) == names{"AB", "CD"});
}

TEST_CASE("both bounds of the delays are searched, and nothing beyond them", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  small_network network;
  network.link('A', 'B', 1, 0.3, 0).link('C', 'D', 25, 0.3, 0).link('E', 'F', 27, 0.3, 0);
  const analysis_result result = analyze(network.spikes(), searching_by(method));
  CHECK(links_of(result) == (method == link_rule::model ? names{"CD"} : names{"AB", "CD"}));
  CHECK(result.wells[0].links.size() == 2);
  for (const functional_link& link : result.wells[0].links)
    CHECK(link.delay_ms == Approx(link.source == 0 ? 1 : 25).margin(0.02));
  CHECK(links_of(analyze(network.spikes(), {.min_delay = 100 * microsecond})) == names{"AB", "CD"});
  CHECK(links_of(analyze(network.spikes(),
                         searching_by(method, {.min_delay = 2 * millisecond, .max_delay = 27 * millisecond}))) ==
        names{"CD", "EF"});
}

TEST_CASE("a grid of times gives no findings of its own", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  const double grid = GENERATE(0.4e6, 1e6, 2e6, 1e9 / 300);
  CAPTURE(grid);
  const auto on_grid = [&](tick time) { return std::llround(std::round(time / 30.0 / grid) * grid / 1000) * 1000; };
  small_network network;  // squeezed to 150 Hz, at which a comb would stand out
  network.link('A', 'B', 300, 0.8);
  CHECK(links_of(analyze(network.spikes(on_grid), searching_by(method))) == names{"AB"});
}

TEST_CASE("duplicates and crosstalk are listed apart", "[analysis][backend]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  small_network network;
  network.link('A', 'B', 0, 0.9, 200 * microsecond).link('C', 'D', 0, 0.1, 100 * microsecond);
  network.link('A', 'B', 3, 0.2).link('E', 'F', 0.7, 0.05, 100 * microsecond);
  const well_findings found = analyze(network.spikes(), searching_by(method), device_under_test()).wells[0];
  CHECK(!bench::has_findings(found));
  REQUIRE(found.artefacts.size() == 3);
  CHECK(found.artefacts[0].kind == artefact_kind::duplicate);
  CHECK(found.artefacts[0].share == Approx(0.9).margin(0.03));
  CHECK(found.artefacts[1].kind == artefact_kind::crosstalk);
  CHECK(found.artefacts[1].first == 2);
  CHECK(found.artefacts[2].first == 4);
}

TEST_CASE("controls keep the spikes and lose the findings, and thinning is exact", "[analysis][long]") {
  const recording spikes = bench::wired_culture(bench::network_style::plain, 1).spikes;
  const analysis_result result = analyze(spikes, {.controls = 2, .match_spikes = 50'000});
  CHECK(result.wells[0].spikes == 50'000);
  CHECK(result.wells[0].links.size() > 10);
  REQUIRE(result.wells[0].controls.size() == 2);
  CHECK(result.wells[0].controls[0].links + result.wells[0].controls[1].links == 0);
  CHECK(analyze(spikes, {.match_spikes = 50'000, .only = {"measures"}}).spikes == result.spikes);
  CHECK(analyze(spikes, {.match_spikes = 50'000, .seed = 2, .only = {"measures"}}).spikes != result.spikes);
}

TEST_CASE("a rhythm that channels share is no finding", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  CHECK(!bench::has_findings(
      analyze(bench::unconnected_culture(bench::hazard::shared_rhythm, 1).spikes, searching_by(method)).wells[0]));
}

TEST_CASE("nor is a rhythm whose period is shorter than a flank", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  const auto links_under = [&](double hertz, tick grid) {
    bench::draws random(1);
    std::vector<tick> times;
    std::vector<channel_id> ids;
    for (channel_id id = 0; id < 4; ++id) {
      for (int i = 0; i < 40'000; ++i) {
        const double time = random.uniform(0, 600);
        if (random.uniform(-1, 1) > std::cos(2 * std::numbers::pi * hertz * time)) continue;
        times.push_back(std::llround(time * second / grid) * grid);
        ids.push_back(id);
      }
    }
    return links_of(analyze(recording({{"A"}, {"B"}, {"C"}, {"D"}}, times, ids), searching_by(method)));
  };
  CHECK(links_under(200, microsecond).empty());
  CHECK(links_under(100, 2 * millisecond).empty());
}

TEST_CASE("a stimulus fools the window test until it is excluded", "[analysis]") {
  const bench::known_culture culture = bench::unconnected_culture(bench::hazard::periodic_stimuli, 1);
  std::vector<tick> triggers;
  std::ranges::transform(culture.stimuli, std::back_inserter(triggers), &time_interval::from);
  const auto copy = [](auto items) { return std::vector(items.begin(), items.end()); };
  const recording spikes(copy(culture.spikes.channels()), copy(culture.spikes.times()),
                         copy(culture.spikes.channel_ids()), {}, triggers);
  const analysis_result bare = analyze(spikes, searching_by(link_rule::window));
  CHECK(bench::has_findings(bare.wells[0]));
  CHECK_THAT(bare.warnings.at(0), contains("179 triggers"));
  const analysis_result blanked = analyze(spikes, searching_by(link_rule::window, {.exclude_times = culture.stimuli}));
  CHECK(!bench::has_findings(blanked.wells[0]));
  CHECK(blanked.warnings.empty());
  CHECK(blanked.duration == bare.duration - 179 * 50 * millisecond);
  CHECK(analyze(spikes, searching_by(link_rule::window, {.exclude_after_triggers = 50 * millisecond})).spikes ==
        blanked.spikes);
}

TEST_CASE("the findings do not depend on the device or the threads", "[analysis][backend][long]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  const recording spikes = generate_culture({.channels = 40, .duration = 240 * second}).spikes;
  const analysis_result expected = analyze(spikes, searching_by(method), {.device = device_choice::cpu, .threads = 1});
  const analysis_result found = analyze(spikes, searching_by(method), device_under_test());
  CHECK(found.wells[0].sequences.size() >= 2);
  CHECK(to_csv(table_of(found, "sequences")) == to_csv(table_of(expected, "sequences")));
  CHECK(to_csv(table_of(found, "links")) == to_csv(table_of(expected, "links")));
}

TEST_CASE("a chain is one row, however long", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (channel_id id = 0; id < 30; ++id) {
    channels.push_back({std::to_string(id)});
    for (int repeat = 0; repeat < 50; ++repeat) times.push_back(repeat * second + id * 2 * millisecond);
    ids.resize(times.size(), id);
  }
  const analysis_result result = analyze(recording(channels, times, ids), searching_by(method));
  REQUIRE(result.wells[0].sequences.size() == 1);
  CHECK(result.wells[0].sequences[0].pattern.channels.size() == 30);
  CHECK(result.wells[0].sequences[0].doubt == doubt_reason::none);
  CHECK(result.warnings.empty());
}

TEST_CASE("electrodes that see one neuron count as one", "[analysis]") {
  const recording neurons = small_network().link('A', 'B', 4, 0.5).link('B', 'C', 6, 0.5).spikes();
  random_source random(1);
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (channel_id id = 0; id < 3 * 3; ++id) {
    channels.push_back({std::string(1, char('A' + id / 3)) + std::to_string(id % 3)});
    for (std::size_t i = 0; i < neurons.size(); ++i) {
      if (neurons.channel_ids()[i] == id / 3 && random.chance(0.9))
        times.push_back(neurons.times()[i] + random.between(0, 200 * microsecond));
    }
    ids.resize(times.size(), id);
  }
  const recording electrodes(channels, times, ids);
  const well_findings modelled = analyze(electrodes, searching_by(link_rule::model)).wells[0];
  CHECK(modelled.artefacts.size() == 9);
  CHECK(modelled.links.size() == 2);
  REQUIRE(modelled.sequences.size() == 1);
  CHECK(modelled.sequences[0].pattern.channels.size() == 3);
  CHECK(analyze(electrodes, searching_by(link_rule::window)).wells[0].sequences.size() == 1);
}

TEST_CASE("a seeded part of the accuracy benchmark", "[analysis][long]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  CAPTURE(method);
  const auto last = method == link_rule::model ? bench::hazard::periodic_stimuli : bench::hazard::duplicated_unit;
  int yielding = 0;
  for (int kind = 0; kind <= int(last); ++kind)
    yielding += bench::has_findings(
        analyze(bench::unconnected_culture(bench::hazard(kind), 2).spikes, searching_by(method)).wells[0]);
  CHECK(yielding <= 1);
  const bench::known_culture chains = bench::planted_chains(2 * millisecond, 1);
  CHECK(bench::recovers_chains(analyze(chains.spikes, searching_by(method)), chains));
  const bench::known_culture culture = bench::wired_culture(bench::network_style::plain, 1);
  const analysis_result result = analyze(culture.spikes, searching_by(method));
  CHECK(bench::score_links(result, culture.excitatory, link_kind::excitatory).matthews >= 0.9);
  CHECK(bench::score_links(result, culture.inhibitory, link_kind::inhibitory).matthews >= 0.8);
}

TEST_CASE("no link skips a member of a chain whose steps are broad", "[analysis][backend][long]") {
  const bench::known_culture culture = bench::planted_chains(2 * millisecond, GENERATE(2026, 2037, 2055));
  const analysis_result result = analyze(culture.spikes, {.only = {"links"}}, device_under_test());
  CHECK(bench::score_links(result, culture.excitatory, link_kind::excitatory).missed == 0);
  for (const functional_link& link : result.wells[0].links) {
    for (const std::vector<std::string>& chain : culture.chains) {
      const auto source = std::ranges::find(chain, result.spikes.channels()[link.source].label);
      const auto target = std::ranges::find(chain, result.spikes.channels()[link.target].label);
      CHECK((target == chain.end() || target - source <= 1));
    }
  }
}

TEST_CASE("a link in dense bursts is not put down to a channel that merely fires along", "[analysis][shared]") {
  const recording real = read_recording(shared_path("recordings/eglen-hdf5/C57_CTX_G2CEPHYS3_TC21_DIV28_D.h5")).spikes;
  const bench::known_culture planted = bench::with_planted_links(real, 2001);
  const bench::wiring strong{{"ch_45B_unit_0", "ch_68B_unit_0"}};
  REQUIRE(planted.excitatory.contains(*strong.begin()));
  CHECK(bench::score_links(analyze(planted.spikes, {.only = {"links"}}), strong, link_kind::excitatory).right == 1);
}

TEST_CASE("the public networks' wiring is recovered", "[analysis][shared][backend]") {
  // A little under what docs/significance.md reports.
  const auto [folder, method, kind, least] =
      GENERATE(std::tuple("recordings/ground-truth/tspe", link_rule::window, link_kind::excitatory, 0.93),
               std::tuple("recordings/ground-truth/spycon", link_rule::model, link_kind::excitatory, 0.68),
               std::tuple("networks/spycon_long", link_rule::model, link_kind::excitatory, 0.95),
               std::tuple("networks/ren20", link_rule::model, link_kind::inhibitory, 0.85),
               std::tuple("networks/brian_async", link_rule::model, link_kind::inhibitory, 0.9));
  CAPTURE(folder);
  const auto culture = bench::read_known_culture(shared_path(folder), {});
  const analysis_result result =
      analyze(culture.spikes, {.only = {"links"}, .link_method = method}, device_under_test());
  const bench::wiring& truth = kind == link_kind::excitatory ? culture.excitatory : culture.inhibitory;
  CHECK(bench::score_links(result, truth, kind).matthews >= least);
}

}  // namespace spikemine::test
