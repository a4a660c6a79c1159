#include <cmath>

#include "analysis/settings.hpp"
#include "api/analyze.hpp"
#include "core/random.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// The best window of a pair, from every pair of spikes and with no histogram.
lag_peak reference_peak(train anchors, train targets, const peak_search& search, extreme kind) {
  const lag_bins& bins = search.bins;
  std::vector<tick> delays;
  for (const tick anchor : anchors) {
    for (const tick target : targets) delays.push_back(target - anchor);
  }
  std::ranges::sort(delays);
  const auto up_to = [&](tick delay) { return std::ranges::upper_bound(delays, delay) - delays.begin(); };
  return best_window(search, kind, [&](int place) { return up_to(bins.edge(place - widest_flank)); });
}

}  // namespace

TEST_CASE("a delay on a bin's edge belongs to the bin below it", "[analysis]") {
  for (const tick width : {tick{10'000}, millisecond, tick{3'333'333}, lag_bins::widest}) {
    const lag_bins bins(width / 2, width, lag_bins::most_searched);
    int misplaced = 0;
    for (int place = 0; place < bins.places(); ++place) {
      misplaced += bins.place_of(bins.edge(place - widest_flank) + 1) != place ? 1 : 0;
      misplaced += bins.place_of(bins.edge(place - widest_flank + 1)) != place ? 1 : 0;
    }
    CHECK(misplaced == 0);
  }
}

TEST_CASE("a peak is measured against its higher flank, and against a delay of zero", "[analysis]") {
  const peak_search search{analysis::bins_for({}, 1), 1.3F, true};
  const auto best_of = [&](extreme kind, const auto& count_at_ms) {
    return best_window(search, kind, [&](int end) {
      std::uint64_t sum = 0;
      for (int place = 0; place < end; ++place) sum += count_at_ms(place - widest_flank + 1);
      return sum;
    });
  };
  const lag_peak bump = best_of(extreme::peak, [](int ms) { return ms == 12 || ms == 13 ? 90 : (ms < 12 ? 40 : 20); });
  CHECK(search.bins.delays_in(bump.window) == gap_window{11'500'000, 13'500'000});
  CHECK(bump.observed == 180);
  CHECK(bump.expected == Approx(80.1));
  const lag_peak dip = best_of(extreme::trough, [](int ms) { return ms >= 5 && ms < 10 ? 10 : 50; });
  CHECK(search.bins.delays_in(dip.window) == gap_window{4'500'000, 9'500'000});

  // The top of the broad hump is over 1.3 times its flanks, but not its shoulders.
  const auto hump = [](double spread) {
    return [=](int ms) { return 100 + 1e4 * std::exp(-std::pow((ms - 14) / spread, 2) / 2); };
  };
  CHECK(best_of(extreme::sharp_peak, hump(7)).score == 0);
  CHECK(search.bins.delays_in(best_of(extreme::sharp_peak, hump(2)).window) == gap_window{11'500'000, 16'500'000});

  for (const extreme kind : extremes()) {
    CHECK(best_of(kind, [](int ms) { return 1e5 * std::exp(-std::abs(ms) / 3.0); }).score == 0);
    CHECK(best_of(kind, [](int ms) { return ms < 9 ? 1000 : 100; }).score == 0);
  }
}

TEST_CASE("every back end finds the peaks that the reference does", "[analysis][backend]") {
  execution how = device_under_test();
  how.memory_limit = GENERATE(0, 300'000);
  backend where(how);
  std::size_t peaks_seen = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed, how.memory_limit);
    random_source random(seed);
    const std::vector<channel> channels{{"a"}, {"b"}, {"c"}, {"d"}, {"silent"}};
    const tick start = seed % 3 == 0 ? -second : 8'640'000 * second;
    std::vector<tick> times;
    std::vector<channel_id> ids;
    for (std::uint64_t spike = 0; spike < 20 * seed; ++spike) {
      const tick time = start + random.between(0, 1500) * 500 * microsecond;  // half of all delays lie on an edge
      ids.insert(ids.end(), {static_cast<channel_id>(random.below(4)), 3});
      times.insert(times.end(), {time, time + (2 + 4 * ids[ids.size() - 2]) * millisecond});
    }
    const recording spikes(channels, times, ids);
    const std::vector<std::vector<channel_id>> all{{0, 1, 2, 3, 4}};
    const event_stream stream = std::move(stream_cutter(spikes, where.host()).cut(all, {})[0]);
    std::vector<std::vector<tick>> own(channels.size());
    for (spike_index spike = 0; spike < stream.size(); ++spike)
      own[stream.channels[spike]].push_back(stream.times[spike]);
    // Enough trains for several batches, and for several uploads under the limit.
    std::vector<train> trains;
    for (int copy = 0; copy < 20; ++copy) trains.insert(trains.end(), own.begin(), own.end());

    const peak_search search{analysis::bins_for({.max_delay = (10 + 3 * tick(seed)) * millisecond}, 1), 1.1F,
                             seed % 2 == 1};
    std::vector<lag_peak> expected;
    for (std::uint32_t source = 0; source < own.size(); ++source) {
      for (std::uint32_t target = 0; target < own.size(); ++target) {
        for (const extreme kind : extremes()) {
          lag_peak best = reference_peak(own[source], own[target], search, kind);
          best.train = source;
          best.channel = target;
          if (best.score > 0 && search.wants(kind)) expected.push_back(best);
        }
      }
    }
    const std::size_t once = expected.size();
    for (std::size_t i = 0; i < 19 * once; ++i) expected.emplace_back(lag_peak(expected[i])).train += own.size();
    CHECK(peak_finder_on(where, stream)->find(trains, search) == expected);
    peaks_seen += once;
  }
  CHECK(peaks_seen > 30);
}

}  // namespace spikemine::test
