#include <algorithm>
#include <utility>

#include <spikemine/generate.hpp>

#include "core/random.hpp"
#include "core/time_text.hpp"
#include "datasets/time_scale.hpp"
#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

using datasets::time_scale;

constexpr tick day = 86'400 * second;

TEST_CASE("spikes are ordered as a comparison sort orders them", "[datasets]") {
  const tick span = GENERATE(tick{0}, tick{40}, second, max_time);
  const bool in_time_order = GENERATE(false, true);
  random_source random(span);
  std::vector<std::pair<tick, channel_id>> spikes(3000);
  for (auto& spike : spikes) spike = {random.between(-span, span) >> random.below(30), random.below(3)};
  if (in_time_order) std::ranges::sort(spikes, {}, &std::pair<tick, channel_id>::first);
  const auto as_recording = [&] {
    std::pair<std::vector<tick>, std::vector<channel_id>> columns;
    for (const auto& [time, id] : spikes) {
      columns.first.push_back(time);
      columns.second.push_back(id);
    }
    return columns;
  };
  const auto [times, ids] = as_recording();
  const recording sorted({{"a"}, {"b"}, {"c"}}, times, ids);
  std::ranges::sort(spikes);
  CHECK(std::ranges::equal(sorted.times(), as_recording().first));
  CHECK(std::ranges::equal(sorted.channel_ids(), as_recording().second));
}

TEST_CASE("a time on a sample grid never lands a tick low, however late it is", "[datasets]") {
  const tick shift = GENERATE(tick{0}, -30 * day, 30 * day, 100 * day);
  const time_scale seconds = time_scale::of_unit(second);
  const time_scale samples = *time_scale::of_rate(25000);
  std::size_t wrong = 0;
  for (std::int64_t sample = shift / 40'000; sample < shift / 40'000 + 5000; ++sample) {
    const tick exact = sample * 40'000;
    wrong += seconds(static_cast<double>(sample) / 25000) != exact || seconds(format_time(exact, second)) != exact ||
             samples(sample) != exact || samples(static_cast<double>(sample)) != exact ||
             samples(std::to_string(sample)) != exact;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a shift of 30 days changes no delay, although a sample is not a whole number of ticks", "[datasets]") {
  const time_scale samples = *time_scale::of_rate(30000);
  const std::int64_t shift = 30LL * 86'400 * 30'000;
  for (std::int64_t sample = -4; sample < 4; ++sample) {
    CHECK(*samples(sample + shift) - *samples(sample) == 30 * day);
    CHECK(*samples(sample + 150) - *samples(sample) == 5 * millisecond);
  }
  CHECK(samples(std::int64_t{2}) == 66'667);
  CHECK(samples("-0.5") == -16'667);
  CHECK(samples(std::int64_t{1} << 62) == std::nullopt);
}

recording awkward_plate() {
  std::vector<channel> channels{{"=1+1", "A1", {{0.1, -2e-7}}, "good"},
                                {"a,\"b\"\n c", "A1"},
                                {" 06", "B 2"},
                                {"'-x", "B 2", {}, "mua"},
                                {"#µ", "A1"},
                                {"quiet", "C1", {{1, 2}}},
                                {"=1+1", "B 2"}};
  return {channels,
          {-1, 5 * second, 5 * second, 100 * day + 1, 7, 7, 0},
          {0, 1, 2, 3, 4, 4, 6},
          {"D4"},
          {2 * second, -second}};
}

TEST_CASE("a recording comes back from its CSV exactly", "[datasets]") {
  const scratch_folder folder;
  const recording spikes = GENERATE(awkward_plate(), recording(), recording({{"1\t2\t3"}, {"Size (spikes)"}}, {1}, {0}),
                                    recording({{"1"}, {"2"}}, {second, 2 * second}, {0, 1}),
                                    generate_culture({.duration = 20 * second}).spikes);
  write_recording(spikes, folder.path("copy.csv"));
  CHECK(open_path(folder.path("copy.csv")).spikes == spikes);
  CHECK_THAT(read_file(folder.path("copy.csv")), !contains(",=1+1"));
}

TEST_CASE("a selection keeps channels, wells and a stretch of time", "[datasets]") {
  const std::string text = "time_s,channel,well,not_spike\n1,a,A1\n2,b,A1\n3,a,B1\n4,c,B1\n,,C1,well\n2.5,,,trigger\n";
  const auto kept = [&](const selection& keep) { return open_bytes(text, {.keep = keep}); };
  CHECK(kept({.channels = {"a", "c"}}).listing() == "a@1 a@3 c@4");
  CHECK(kept({.exclude_channels = {"a"}, .wells = {"B1"}}).labels() == "B1/c");
  CHECK(kept({.from = 2 * second, .to = 4 * second}).listing() == "b@2 a@3");
  CHECK(kept({.from = 2 * second}).spikes.triggers().size() == 1);
  CHECK(kept({.from = 3 * second}).spikes.triggers().empty());
  CHECK(kept({.wells = {"C1"}}).spikes == recording({}, {}, {}, {"C1"}, {2500 * millisecond}));
  CHECK_THAT(kept({.wells = {"C1"}}).warnings, contains("leaves no spikes"));
  CHECK_THAT(refusal(text, {.keep = {.channels = {"d"}}}), contains("no channel \"d\"; it has \"a\", \"b\", \"c\""));
  CHECK_THAT(refusal(text, {.keep = {.from = second, .to = second}}), contains("must come before"));
}

TEST_CASE("selections give the same extent in any order, and it takes no part in equality", "[datasets]") {
  const recording plate({{"a", "A1"}, {"a", "B1"}, {"b", "B1"}}, {1, 4, 5, 8, 11}, {0, 1, 2, 0, 0});
  const std::array<selection, 4> choices{{{.wells = {"B1"}}, {.exclude_channels = {"b"}}, {.from = 2}, {.to = 10}}};
  std::array order{0, 1, 2, 3};
  do {
    recording part = plate;
    for (const int choice : order) part = select(part, choices[choice]);
    CHECK(part.extent() == time_interval{4, 8});
    CHECK(part == recording({{"a", "B1"}}, {4}, {0}));
  } while (std::ranges::next_permutation(order).found);
  CHECK(select(plate, choices[0]).extent() == time_interval{1, 11});
  CHECK(select(plate, {.from = 20}).extent() == time_interval{});
}

std::uint64_t checksum(const recording& spikes) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < spikes.size(); ++i) sum = mix(sum + spikes.times()[i]) + spikes.channel_ids()[i];
  return sum;
}

TEST_CASE("a seed gives the same recording on every machine", "[datasets]") {
  CHECK(checksum(generate_sym26(1).spikes) == 0x72395a990c76bedb);
  CHECK(checksum(generate_culture({.seed = 1, .duration = 60 * second}).spikes) == 0xb2ab2f93df4cc2c3);
  CHECK(generate_sym26(2).spikes != generate_sym26(1).spikes);
}

TEST_CASE("planted chains occur as often as is claimed", "[datasets]") {
  const synthetic_recording made =
      GENERATE(generate_sym26(), generate_culture({.channels = 40, .duration = 200 * second}));
  REQUIRE(made.planted.size() >= 2);
  CHECK(made.planted[0].channels.size() == 7);
  for (const planted_chain& chain : made.planted) {
    // The spikes of each channel in turn that end an occurrence of the chain so far.
    std::vector<tick> ends;
    for (const std::string& label : chain.channels) {
      std::vector<tick> next;
      for (std::size_t i = 0; i < made.spikes.size(); ++i) {
        if (made.spikes.channels()[made.spikes.channel_ids()[i]].label != label) continue;
        const tick time = made.spikes.times()[i];
        const auto before = std::ranges::lower_bound(ends, time - 5 * millisecond);
        if (label == chain.channels[0] || (before != ends.end() && *before < time)) next.push_back(time);
      }
      ends = next;
    }
    CHECK(chain.occurrences > 100);
    CHECK(ends.size() >= chain.occurrences);
  }
}

}  // namespace
}  // namespace spikemine::test
