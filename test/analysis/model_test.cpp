#include <spikemine/analyze.hpp>
#include <spikemine/read.hpp>

#include "analysis/model/unseen.hpp"
#include "analysis/wiring.hpp"
#include "bench/accuracy.hpp"
#include "bench/draws.hpp"
#include "core/table.hpp"
#include "test/analysis/small_network.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

analysis_result modelled(const recording& spikes, const analysis_options& options = {},
                         const execution& settings = {}) {
  return analyze(spikes, searching_by(link_rule::model, options), settings);
}

/// A minute of channels that share a rhythm of 60 Hz, each with its own phase. The first, and quietest, drives the
/// second.
recording array_with_a_rhythm(channel_id channels) {
  bench::draws random(1);
  std::vector<channel> labels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  const auto add = [&](channel_id id, double time) {
    times.push_back(std::llround(time * second));
    ids.push_back(id);
  };
  for (channel_id id = 0; id < channels; ++id) {
    labels.push_back({std::to_string(id)});
    const double phase = random.uniform(0, 6.28);
    random.at_random(id < 2 ? 14 : 24, 60, [&](double time) {
      if (random.uniform(-1, 1) > std::cos(6.283 * 60 * time + phase)) return;
      add(id, time);
      if (id == 0 && random.chance(0.3)) add(1, time + random.uniform(0.005, 0.006));
    });
  }
  return {labels, times, ids};
}

TEST_CASE("a large array is screened, and its quieter channels share the modes too", "[analysis][backend][long]") {
  const recording spikes = array_with_a_rhythm(140);
  const analysis_options options{.only = {"links"}};
  const analysis_result found = analyze(spikes, options, device_under_test());
  CHECK(links_of(found) == names{"01"});
  CHECK(found.wells[0].wiring->modes->rhythm_hz.value_or(0) == Approx(60).margin(4));
  if (!testing_gpu()) return;
  const functional_link expected = analyze(spikes, options, {.device = device_choice::cpu}).wells[0].links.at(0);
  CHECK(found.wells[0].links.at(0).expected == expected.expected);
  CHECK(found.wells[0].links.at(0).log10_p == expected.log10_p);
}

TEST_CASE("the model gives the same bits on every device and with any threads", "[analysis][backend][long]") {
  const recording spikes = bench::wired_culture(bench::network_style::sparse, 2).spikes;
  const auto expected = modelled(spikes, {}, {.device = device_choice::cpu, .threads = 1}).wells[0].links;
  const auto found = modelled(spikes, {}, device_under_test()).wells[0].links;
  REQUIRE(found.size() > 40);
  REQUIRE(found.size() == expected.size());
  const auto values = [](const functional_link& link) {
    return std::tuple(link.source, link.target, link.expected, link.log10_p, *link.posterior, link.doubt);
  };
  for (std::size_t i = 0; i < found.size(); ++i) CHECK(values(found[i]) == values(expected[i]));
}

TEST_CASE("a quick link is found in both halves, unless it keeps an axon's time", "[analysis]") {
  const analysis_result result =
      modelled(small_network().link('A', 'B', 1.4, 0.3).link('C', 'D', 1.4, 0.3, 50 * microsecond).spikes());
  CHECK(links_of(result) == names{"AB"});
  CHECK(links_of(result, doubt_reason::one_axon) == names{"CD"});
  CHECK(result.wells[0].wiring->halves.value_or(analysis::half_yields()).both == 1);
}

TEST_CASE("independent channels are not said to share a mode", "[analysis][long]") {
  const analysis_result result = modelled(small_network(GENERATE(range(1, 9))).link('A', 'B', 4, 0.2).spikes());
  CHECK(result.wells[0].wiring->modes->count == 0);
  CHECK_FALSE(result.wells[0].wiring->modes->has_timing());
}

TEST_CASE("thinning leaves a link's strength as it is", "[analysis]") {
  const recording spikes = small_network().link('A', 'B', 4, 0.4).spikes();
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  const analysis_result result = analyze(spikes, searching_by(method, {.match_spikes = spikes.size() / 2}));
  CHECK(result.wells[0].links.at(0).strength == Approx(0.4).margin(0.08));
}

TEST_CASE("bins that are too wide for the shortest delay get a warning", "[analysis]") {
  const recording spikes = small_network().spikes();
  CHECK(modelled(spikes, {.min_delay = 2 * millisecond, .max_delay = 40 * millisecond}).warnings.empty());
  CHECK_THAT(modelled(spikes, {.max_delay = 40 * millisecond}).warnings.at(0),
             contains("misses links of under 1.5 ms"));
}

TEST_CASE("a link's counts are those of its window, and its strength is the share passed on", "[analysis]") {
  const link_rule method = GENERATE(link_rule::model, link_rule::window);
  int covered = 0;
  for (const int seed : {1, 2, 3, 4}) {
    small_network network(seed);
    network.link('A', 'B', 4, 0.2).link('D', 'C', 9, 0.2).link('E', 'F', 2, 0.2).link('H', 'G', 20, 0.2);
    const recording spikes = network.spikes();
    const analysis_result result = analyze(spikes, searching_by(method));
    REQUIRE(links_of(result) == names{"AB", "DC", "EF", "HG"});
    for (const functional_link& link : result.wells[0].links) {
      const auto times = spikes.times();
      std::uint64_t pairs = 0;
      for (std::size_t i = 0; i < times.size(); ++i) {
        for (std::size_t j = i;
             spikes.channel_ids()[i] == link.source && j < times.size() && times[j] - times[i] <= link.window.high; ++j)
          pairs += spikes.channel_ids()[j] == link.target && times[j] - times[i] > link.window.low ? 1 : 0;
      }
      CHECK(link.observed == pairs);
      CHECK(link.expected == Approx(1500 * 6.0 * (link.window.high - link.window.low) / second).epsilon(0.3));
      CHECK(link.effect == Approx(link.observed / link.expected));
      CHECK(link.posterior.has_value() == (method == link_rule::model));
      CHECK(link.strength_high - link.strength_low < 0.06);
      covered += link.strength_low < 0.2 && 0.2 < link.strength_high ? 1 : 0;
    }
  }
  CHECK(covered >= 14);
}

TEST_CASE("a link is found where two channels fire at no other delay", "[analysis][backend]") {
  const int pairs = GENERATE(10, 200, 5000);
  bench::draws random(1);
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (int i = 0; i < pairs; ++i) {
    times.push_back(std::llround(random.uniform(10 * i, 10 * i + 5) * second));
    times.push_back(times.back() + 4 * millisecond);
    ids.insert(ids.end(), {0, 1});
  }
  const analysis_result found = modelled({{{"A"}, {"B"}}, times, ids}, {.keep_noise = true}, device_under_test());
  CHECK(links_of(found) == names{"AB"});
}

TEST_CASE("a few strong links are no shared mode, and their common source makes no link", "[analysis]") {
  small_network network(GENERATE(1, 2, 3));
  network.link('A', 'B', 3, 0.8).link('B', 'C', 5, 0.8);
  CHECK(links_of(modelled(network.spikes())) == names{"AB", "BC"});
  network.link('A', 'D', 13, 0.8);
  CHECK(links_of(modelled(network.spikes())) == names{"AB", "AD", "BC"});
}

TEST_CASE("the model honours --min-effect and --alpha", "[analysis]") {
  const recording spikes = small_network().link('A', 'B', 4, 0.5).link('C', 'D', 4, 0.04).spikes();
  CHECK(links_of(modelled(spikes)) == names{"AB", "CD"});
  CHECK(links_of(modelled(spikes, {.min_effect = 10})) == names{"AB"});
  CHECK(links_of(modelled(spikes, {.alpha = 1e-60})) == names{"AB"});
  CHECK_THAT(message_of([&] { modelled(spikes, {.min_effect = 0.5}); }), contains("from 1 to 1000000, or 0"));
}

TEST_CASE("delays that the model lacks get the window test and a warning, or are refused", "[analysis]") {
  const recording spikes = small_network().link('A', 'B', 45, 0.3).link('C', 'D', 70, 0.3).spikes();
  const analysis_result within = analyze(spikes, searching_by({}, {.max_delay = 50 * millisecond}));
  CHECK(within.wells[0].wiring->method == link_rule::model);
  CHECK(links_of(within) == names{"AB"});
  CHECK(within.wells[0].links[0].delay_ms == Approx(45).margin(0.1));
  const analysis_options beyond{.max_delay = 80 * millisecond};
  const analysis_result unasked = analyze(spikes, searching_by({}, beyond));
  CHECK(links_of(unasked) == names{"AB", "CD"});
  CHECK_THAT(unasked.warnings.at(0), contains("the window test is used"));
  CHECK(analyze(spikes, searching_by(link_rule::window, beyond)).warnings.empty());
  CHECK_THAT(message_of([&] { modelled(spikes, beyond); }), contains("only delays from 1 to 50 ms"));
}

TEST_CASE("links between spikes that come in clumps are found, and the clumps make none", "[analysis]") {
  small_network network;
  // The even channels take three spikes within a millisecond from each of the odd ones' spikes, long afterwards.
  for (const char source : {'A', 'C', 'E', 'G'}) {
    for (const double delay_ms : {700.0, 700.3, 700.8}) network.link(source, source + 1, delay_ms, 1, 0);
  }
  network.link('B', 'D', 6, 0.15, millisecond);
  CHECK(links_of(modelled(network.spikes())) == names{"BD"});
}

TEST_CASE("times that are left out at a quick beat make no links", "[analysis]") {
  const recording spikes =
      small_network().link('A', 'B', 30, 1, 50 * second).link('C', 'D', 3, 0.3).spikes([](tick time) {
        return time / 10;
      });
  analysis_options options{.max_delay = 25 * millisecond};
  for (tick start = 0; start < 40 * second; start += 16 * millisecond)
    options.exclude_times.push_back({start, start + 9 * millisecond});
  CHECK(links_of(modelled(spikes, options)).empty());
}

TEST_CASE("a link is doubted if it is too exact for a synapse, or comes from a few seconds", "[analysis]") {
  small_network network;
  network.link('A', 'B', 1.3, 0.3, 50 * microsecond).link('C', 'D', 1.6, 0.3, 500 * microsecond);
  network.link('E', 'F', 5, 1, 400 * microsecond, {100 * second, 108 * second});
  network.link('E', 'F', 5, 1, 400 * microsecond, {100 * second, 108 * second});
  const analysis_result result = modelled(network.spikes());
  CHECK(links_of(result) == names{"CD"});
  CHECK(links_of(result, doubt_reason::one_axon) == names{"AB"});
  CHECK(links_of(result, doubt_reason::brief) == names{"EF"});
  CHECK(sequences_of(result) == names{"CD"});
  const table summary = table_of(result, "wells");
  CHECK(summary.rows[0][*find_column(summary, "links")] == table::cell(std::uint64_t{1}));
  CHECK(table_of(result, "links").columns.back().name == "doubt");
}

TEST_CASE("sequences that a stimulus or the burst order makes say so", "[analysis]") {
  const analysis_result stimulated = modelled(bench::unconnected_culture(bench::hazard::periodic_stimuli, 1).spikes);
  CHECK(!bench::has_findings(stimulated.wells[0]));
  CHECK(!sequences_of(stimulated, doubt_reason::stimulus).empty());
  CHECK(stimulated.wells[0].wiring->modes->has_timing());
}

TEST_CASE("weak links are doubted only where they form a cluster of their own", "[analysis]") {
  bench::draws random(1);
  const auto around = [&](double median, double sd, int count) {
    std::vector<double> couplings(count);
    for (double& each : couplings) each = median * std::exp(sd * random.normal());
    return couplings;
  };
  using analysis::model::weak_cluster_bound;
  CHECK(weak_cluster_bound(around(0.08, 1, 100), {}) == 0);
  CHECK(weak_cluster_bound(around(0.08, 0.3, 100), around(0.08, 0.3, 20)) == 0);
  std::vector<double> both = around(0.02, 0.35, 80);
  std::ranges::copy(around(0.11, 0.35, 40), std::back_inserter(both));
  CHECK(weak_cluster_bound(both, around(0.02, 0.35, 5)) == Approx(0.05).margin(0.012));
}

TEST_CASE("each half of a recording is analysed alone", "[analysis]") {
  small_network network;
  network.link('A', 'B', 4, 0.3)
      .link('C', 'D', 4, 0.3, 0, {0, 140 * second})
      .link('E', 'F', 4, 0.3, 0, {0, 140 * second});
  const auto halves = modelled(network.spikes()).wells[0].wiring->halves;
  REQUIRE(halves);
  CHECK(std::tuple(halves->first, halves->second, halves->both) == std::tuple(3U, 1U, 1U));
}

TEST_CASE("the model gives the same links in little memory, or is refused", "[analysis]") {
  const recording spikes = small_network().link('A', 'B', 4, 0.3).spikes();
  const auto within = [&](std::uint64_t bytes) { return modelled(spikes, {}, {.threads = 1, .memory_limit = bytes}); };
  CHECK(to_csv(table_of(within(8 << 20), "links")) == to_csv(table_of(modelled(spikes), "links")));
  CHECK_THAT(message_of<limit_error>([&] { within(1 << 20); }), contains("the model of links"));
}

TEST_CASE("a real wave gives few sequences without a doubt", "[analysis][shared]") {
  const analysis_result result = modelled(read_recording(shared_path("studies/g2chvc/TC103-NB-C57-DIV28_A.h5")).spikes);
  CHECK(sequences_of(result).size() <= 200);
  CHECK(sequences_of(result, doubt_reason::burst_order).size() > 200);
}

}  // namespace
}  // namespace spikemine::test
