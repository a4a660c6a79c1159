#include <cmath>
#include <map>

#include <spikemine/generate.hpp>

#include "analysis/lags/correlograms.hpp"
#include "api/well_counters.hpp"
#include "core/random.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using namespace analysis;

/// The rules of docs/window-test.md for one pair, from every pair of spikes, in doubles and with no histogram. Bin 0
/// holds the delays in (0.5, 1.5] ms.
class reference_pair {
 public:
  reference_pair(train anchors, train targets) {
    for (const tick anchor : anchors) {
      for (const tick target : targets) {
        if (std::abs(target - anchor) < 100 * millisecond) delays_.push_back(target - anchor);
      }
    }
  }

  lag_peak best(extreme kind, int searched, double min_effect) const {
    lag_peak found{.kind = kind};
    double best_score = 0;
    for (const int width : {1, 2, 3, 5, 8}) {
      if (width == 8 && kind == extreme::sharp_peak) continue;
      for (int first = 0; first + width <= searched; ++first) {
        const auto [expected, score] = judge(kind, first, width, min_effect);
        if (score < 4 || score <= best_score) continue;
        best_score = score;
        found.window = {static_cast<std::int16_t>(first), static_cast<std::int16_t>(width)};
        found.observed = pairs_in(first, width);
        found.expected = static_cast<float>(expected);
        found.score = static_cast<float>(score);
      }
    }
    return found;
  }

 private:
  double pairs_in(int first, int bins) const {
    const tick low = first * millisecond + millisecond / 2;
    return std::ranges::count_if(delays_, [&](tick delay) { return low < delay && delay <= low + bins * millisecond; });
  }

  /// What a window is expected to hold, and its score: 0 if it is not of the kind.
  std::pair<double, double> judge(extreme kind, int first, int width, double min_effect) const {
    const double observed = pairs_in(first, width);
    const auto level = [&](double pairs, int bins) { return (pairs + 0.5) * width / bins; };
    const auto score = [&](double against, int bins) {
      return 2 * std::pow(std::sqrt(observed) - std::sqrt(against), 2) * bins / (bins + width);
    };
    const int flank = kind == extreme::sharp_peak ? 10 : std::max(10, 2 * width);
    const double left = pairs_in(first - flank, flank);
    const double right = pairs_in(first + width, flank);
    if (kind == extreme::trough) {
      const double expected = level(std::min(left, right), flank);
      return {expected, observed * min_effect <= expected ? score(expected, 2 * flank) : 0};
    }

    // The left flank counts only as far as the window's mirror image.
    const int inner_bins = std::min(flank, 2 * first + 1);
    const double inner = pairs_in(first - inner_bins, inner_bins);
    const auto pooled = [&](int side) {
      const int own = std::min(side, inner_bins);
      const double stand_in = std::floor(pairs_in(first + width, side) * (2 * side - own) / side);
      return level(pairs_in(first - own, own) + stand_in, 2 * side);
    };
    const auto clears = [&](double pairs, int bins) {
      return observed > level(pairs, bins) && score(level(pairs, bins), bins) >= 5;
    };
    const double cautious_inner = std::pow(std::max(std::sqrt(inner) - 0.5, 0.0), 2) * width / inner_bins;
    const double expected =
        kind == extreme::sharp_peak ? pooled(flank) : std::max(level(std::max(left, right), flank), cautious_inner);
    const bool is_sharp = observed >= min_effect * pooled(4) && clears(inner, inner_bins) && clears(right, flank);
    const bool counts = observed >= 3 && observed >= min_effect * expected && (kind == extreme::peak || is_sharp);
    return {expected, counts ? score(expected, 2 * flank) : 0};
  }

  std::vector<tick> delays_;
};

bool agree(const lag_peak& a, const lag_peak& b) {
  return a.train == b.train && a.channel == b.channel && a.kind == b.kind && a.window == b.window &&
         a.observed == b.observed && a.expected == Approx(b.expected).epsilon(1e-5) &&
         a.score == Approx(b.score).epsilon(1e-4);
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
  std::map<extreme, int> peaks_seen;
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
        const reference_pair pair(own[source], own[target]);
        for (const extreme kind : extremes()) {
          lag_peak best = pair.best(kind, search.bins.searched(), 1.1);
          best.train = source;
          best.channel = target;
          if (best.score > 0 && search.wants(kind)) expected.push_back(best);
        }
      }
    }
    const std::size_t once = expected.size();
    for (std::size_t i = 0; i < 19 * once; ++i) expected.emplace_back(lag_peak(expected[i])).train += own.size();
    const std::vector<lag_peak> found = counters_on(where).finder_for(stream)->find(trains, search);
    CHECK(std::ranges::equal(found, expected, agree));
    CHECK(found == make_peak_finder(stream, where.host())->find(trains, search));
    for (const lag_peak& peak : std::span(expected).first(once)) ++peaks_seen[peak.kind];
  }
  for (const extreme kind : extremes()) CHECK(peaks_seen[kind] > 3);
}

TEST_CASE("the GPU finds the CPU's peaks on a large array", "[analysis][gpu]") {
  execution settings = device_under_test();
  settings.memory_limit = GENERATE(0, 2 << 20);
  backend device(settings);
  // One more channel than two groups hold, with delays on the bins' edges.
  const recording spikes = generate_culture({.channels = 193, .duration = 40 * second}).spikes;
  const auto well = cut_trains(spikes, channels_by_well(spikes), device.host())[0];
  std::vector<train> trains(well->trains().begin(), well->trains().end());
  trains.insert(trains.begin() + 5, train());
  job host;
  const auto finder = counters_on(device).finder_for(well->stream());
  for (const int searched : {1, 25, 160, 330}) {
    CAPTURE(searched, settings.memory_limit);
    const peak_search search{lag_bins(millisecond * 48 / 100, millisecond, searched), 1.2F, searched != 160};
    const std::vector<lag_peak> expected = make_peak_finder(well->stream(), host)->find(trains, search);
    CHECK(expected.size() > 10);
    CHECK((finder->find(trains, search) == expected));
  }
}

}  // namespace spikemine::test
