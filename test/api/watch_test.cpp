#include <fmt/core.h>

#include <future>
#include <map>
#include <mutex>
#include <thread>

#include <spikemine/read.hpp>
#include <spikemine/watch.hpp>

#include "api/watch/event_lines.hpp"
#include "api/watch/window_history.hpp"
#include "core/random.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using named_counts = std::vector<std::pair<std::string, std::uint64_t>>;
using occurrence_spans = std::map<std::string, std::vector<std::pair<tick, tick>>>;

named_counts named_counts_of(const episode_set& found, const recording& spikes) {
  named_counts all;
  episode sequence;
  for (std::size_t i = 0; i < found.size(); ++i) {
    found.get(i, sequence);
    all.emplace_back(spikes.channels()[sequence.channels[0]].well + to_string(sequence, spikes), found.count(i));
  }
  return all;
}

/// A watcher with all that it has said.
struct heard_watcher {
  explicit heard_watcher(const watch_options& options, const execution& settings = {.device = device_choice::cpu})
      : stream(options,
               {.on_window =
                    [this](const watched_window& window) {
                      if (gate.valid()) gate.wait();
                      windows.emplace_back(window.times, named_counts_of(window.mined.episodes, window.spikes));
                      device = window.mined.run.device;
                    },
                .on_occurrence =
                    [this](const watched_occurrence& one) {
                      found[one.well + one.episode].emplace_back(one.start, one.end);
                    },
                .on_warning =
                    [this](std::string_view message) {
                      const std::scoped_lock lock(mutex);
                      warnings.append(message).push_back('\n');
                    }},
               settings) {}

  void push(const std::string& label, tick time, when_behind policy = when_behind::wait) {
    const channel_id id = stream.channel(label);
    stream.push({&time, 1}, {&id, 1}, policy);
  }

  std::vector<tick> ends_in_seconds() const {
    std::vector<tick> ends;
    for (const auto& [times, counts] : windows) ends.push_back(times.to / second);
    return ends;
  }

  /// If set, the mining waits for it.
  std::shared_future<void> gate;
  std::vector<std::pair<time_interval, named_counts>> windows;
  std::string device;
  occurrence_spans found;
  std::mutex mutex;
  std::string warnings;
  watcher stream;
};

watch_options plain_watch() {
  return {.search = {.gaps = {{0, 5 * millisecond}}, .min_count = 1}, .window = 2 * second, .episodes = {"A (0,5] B"}};
}

}  // namespace

TEST_CASE("a watcher agrees with mine and occurrences however a stream is cut and delayed", "[api][backend][watch]") {
  const int seed = GENERATE(range(0, 40));
  CAPTURE(seed);
  random_source random(seed);
  // On a grid of milliseconds, ties, duplicates and times on every kind of bound are common.
  const auto some_ms = [&](tick low, tick high) { return random.between(low, high) * millisecond; };
  std::vector<channel> channels;
  for (const char* well : seed % 4 == 0 ? std::vector{"w1", "w2"} : std::vector{""}) {
    for (const char* label : {"A", "B", "C", "10", "9"}) channels.push_back({label, well});
  }
  watch_options options{.search = {.gaps = {{0, some_ms(1, 3)}, {some_ms(1, 2), some_ms(3, 5)}},
                                   .min_count = 2 + random.below(3),
                                   .max_size = 4,
                                   .repeats = seed % 3 == 0,
                                   .engine = seed % 5 == 0 ? mining_engine::hybrid : mining_engine::automatic},
                        .window = some_ms(10, 120),
                        .every = some_ms(15, 60),
                        .episodes = {"A (0,3] B", "B (2,6] C (0,4] 9", "A (0,5] A (1,7] B (0,9] A", "10"},
                        .max_lateness = seed % 2 == 0 ? 0 : some_ms(1, 80)};
  struct sent_spike {
    tick arrival;
    tick time;
    channel_id id;
  };
  std::vector<sent_spike> sent;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (tick time = some_ms(-200, 200); sent.size() < 400;
       time += random.chance(0.004) ? some_ms(50, 200) : some_ms(0, 1)) {
    sent.push_back({time + (random.chance(0.3) ? options.max_lateness : random.between(0, options.max_lateness)), time,
                    static_cast<channel_id>(random.below(channels.size()))});
    times.push_back(time);
    ids.push_back(sent.back().id);
  }
  std::ranges::sort(sent, {}, &sent_spike::arrival);
  const recording whole(channels, times, ids);

  occurrence_spans expected;
  for (const std::string& text : options.episodes) {
    for (const episode& each : parse_episode(text, whole)) {
      const std::vector<tick> all = occurrences(whole, {&each, 1}, {.threads = 1})[0];
      for (std::size_t i = 0; i < all.size(); i += each.channels.size())
        expected[whole.channels()[each.channels[0]].well + text].emplace_back(all[i], all[i + each.gaps.size()]);
    }
  }

  const scratch_folder folder;
  options.record = folder.path("record.csv");
  heard_watcher heard(options, device_under_test());
  tick clock = -max_time;
  for (std::size_t next = 0; next < sent.size();) {
    times.clear();
    ids.clear();
    for (std::size_t size = random.below(1 + seed); next < sent.size() && times.size() <= size; ++next) {
      times.push_back(sent[next].time);
      ids.push_back(heard.stream.channel(channels[sent[next].id].label, channels[sent[next].id].well));
      clock = std::max(clock, sent[next].time);
    }
    heard.stream.push(times, ids, when_behind::wait);
    std::size_t certain = 0;
    std::size_t reported = 0;
    for (const auto& [name, spans] : heard.found) reported += spans.size();
    for (const auto& [name, spans] : expected)
      certain += std::ranges::count_if(spans, [&](auto span) { return span.second < clock - options.max_lateness; });
    if (reported < certain) FAIL("an occurrence was certain, and not reported");
  }
  heard.stream.finish();

  CHECK(heard.warnings.empty());
  CHECK(heard.found == expected);
  CHECK(read_recording(options.record).spikes == whole);
  CHECK(heard.device == (testing_gpu() ? "gpu" : "cpu"));
  tick end = -100 * options.every;
  while (end <= whole.times().front()) end += options.every;
  for (const auto& [span, counts] : heard.windows) {
    REQUIRE(span == time_interval{end - options.window, end});
    const recording part = select(whole, {.from = span.from, .to = span.to});
    const auto alone = mine(part, options.search, {.device = device_choice::cpu, .threads = 1});
    CHECK(counts == named_counts_of(alone.episodes, part));
    end += options.every;
  }
  CHECK(end - options.every > whole.times().back());
  CHECK(end - 2 * options.every <= whole.times().back());
}

TEST_CASE("a window that explodes is reported, and the next is mined", "[api][backend][watch]") {
  watch_options options = plain_watch();
  options.window = second;
  options.search.max_episodes = 5;
  heard_watcher heard(options, device_under_test());
  for (int i = 0; i < 5; ++i) heard.push({static_cast<char>('A' + i)}, i * millisecond);
  heard.push("A", 1500 * millisecond);
  heard.stream.finish();
  CHECK_THAT(heard.warnings, contains("the window from 0 s to 1 s is too large"));
  REQUIRE(heard.ends_in_seconds() == std::vector<tick>{2});
  CHECK(heard.windows[0].second == named_counts{{"A", 1}});
}

TEST_CASE("a window with more spikes than the memory holds is not mined in part", "[api][watch]") {
  heard_watcher heard(plain_watch(), {.device = device_choice::cpu, .memory_limit = 1 << 20});
  for (tick i = 0; i < 10'000; ++i) heard.push("A", i * 90 * microsecond);
  heard.push("B", 2500 * millisecond);
  heard.stream.finish();
  CHECK_THAT(heard.warnings, contains("the memory budget holds 8,192 spikes"));
  CHECK(heard.ends_in_seconds() == std::vector<tick>{3});
}

TEST_CASE("triggers go on while the mining stands still, and only live windows are skipped", "[api][watch]") {
  const when_behind policy = GENERATE(when_behind::skip_windows, when_behind::wait);
  watch_options options = plain_watch();
  options.max_lateness = 0;
  heard_watcher heard(options);
  std::promise<void> opened;
  heard.gate = opened.get_future();
  for (tick at = 0; at < 20; ++at) {
    heard.push("A", at * second, policy);
    heard.push("B", at * second + millisecond, policy);
    CHECK(std::ssize(heard.found["A (0,5] B"]) == at + 1);
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  opened.set_value();
  heard.stream.finish();
  CHECK(heard.windows.back().second == named_counts{{"A", 2}, {"B", 2}, {"A (0,5] B", 2}});
  if (policy == when_behind::wait) {
    CHECK(heard.windows.size() == 20);
    CHECK(heard.warnings.empty());
  } else {
    CHECK(heard.windows.size() <= 3);
    CHECK_THAT(heard.warnings, contains(fmt::format("skipped {} windows", 20 - heard.windows.size())));
  }
}

TEST_CASE("a backlog is mined whole while the live windows behind it give way", "[api][watch]") {
  watch_options options = plain_watch();
  options.max_lateness = 0;
  heard_watcher heard(options);
  std::promise<void> opened;
  heard.gate = opened.get_future();
  for (tick at = 0; at <= 20; ++at) {
    if (at == 20) std::this_thread::sleep_for(std::chrono::milliseconds(300));
    heard.push(std::to_string(at), at * second, at <= 4 ? when_behind::wait : when_behind::skip_windows);
  }
  heard.stream.advance_to(21 * second);
  opened.set_value();
  heard.stream.finish();
  REQUIRE(heard.windows.size() >= 5);
  CHECK(heard.ends_in_seconds()[3] == 4);
  CHECK(heard.ends_in_seconds()[4] >= 20);
  CHECK(heard.windows.back().second == named_counts{{"19", 1}, {"20", 1}});
  CHECK_THAT(heard.warnings, contains("ending from 5 s"));
}

TEST_CASE("late spikes, wild times and a clock that jumps or restarts are reported", "[api][watch]") {
  heard_watcher heard(plain_watch());
  const auto pair_at = [&](tick time) {
    heard.push("A", time);
    heard.push("B", time + millisecond);
  };
  pair_at(10 * second);
  std::vector<tick> ends{11};
  std::size_t pairs = 2;
  std::string warning;
  SECTION("late by the bound, and by one tick more") {
    heard.push("C", 9951 * millisecond);
    heard.push("C", 9951 * millisecond - 1);
    pair_at(10'500 * millisecond);
    ends = {10, 11};
    warning = "at 9.950999999 s came 50.000001 ms late, past --max-lateness, and is left out (1 late spike so far)";
  }
  SECTION("a flood of late ones is counted") {
    for (int i = 0; i < 500; ++i) heard.push("C", 9500 * millisecond);
    for (int i = 0; i < 5; ++i) heard.push("C", i * second);
    pair_at(10'500 * millisecond);
    warning = "(505 late spikes so far)";
  }
  SECTION("one wild time") {
    heard.push("C", 1'000'000 * second);
    pair_at(10'500 * millisecond);
    warning = "a spike at 1000000 s is left out";
  }
  SECTION("a jump") {
    pair_at(1'000'000 * second);
    ends = {11, 12, 999'999, 1'000'000, 1'000'001};
    warning = "the clock jumps from 10.001 s to 1000000 s";
  }
  SECTION("a restart loses no spike, and joins no two clocks") {
    heard.push("A", 10'100 * millisecond);
    for (tick i = 0; i < 21; ++i) pair_at(i * 500 * millisecond);
    heard.push("B", 10'101 * millisecond);
    ends = {11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    pairs = 22;
    warning = "the clock went back from 10.1 s to 0 s with spike number 4";
  }
  heard.stream.finish();
  CHECK_THAT(heard.warnings, contains(warning));
  CHECK(heard.ends_in_seconds() == ends);
  CHECK(heard.found["A (0,5] B"].size() == pairs);
}

TEST_CASE("a watcher's clock can advance in a silence", "[api][watch]") {
  heard_watcher heard(plain_watch());
  heard.push("A", 0);
  heard.push("B", millisecond);
  heard.stream.advance_to(51 * millisecond - 1);
  CHECK(heard.found.empty());
  heard.stream.advance_to(51 * millisecond);
  CHECK(heard.found.size() == 1);
  heard.stream.advance_to(4050 * millisecond, when_behind::wait);
  heard.stream.finish();
  CHECK(heard.ends_in_seconds() == std::vector<tick>{1, 2, 3, 4});
  CHECK_THAT(message_of([&] { heard.push("A", 5 * second); }), contains("has finished"));
}

TEST_CASE("a watcher refuses what it cannot do, and passes on what a handler throws", "[api][watch]") {
  watch_options options = plain_watch();
  watcher stream(options, {.on_window = [](const watched_window&) { throw device_error("from the handler"); }});
  const std::vector<channel_id> ids{stream.channel("A")};
  CHECK(stream.channel("A") == ids[0]);
  CHECK_THAT(message_of([&] { stream.channel(std::string(257, 'x')); }), contains("limit of 256 bytes"));
  CHECK_THAT(message_of([&] { stream.push({}, ids); }), contains("0 times came with 1"));
  CHECK_THAT(message_of([&] { stream.push(std::vector{max_time + 1}, ids); }), contains("73 years"));
  CHECK_THAT(message_of([&] { stream.push(std::vector{second}, std::vector{1U}); }), contains("no channel"));
  stream.push(std::vector{second}, ids);
  CHECK(message_of<device_error>([&] { stream.finish(); }) == "from the handler");
  options.every = 0;
  CHECK_THAT(message_of([&] { watcher(options, {}); }), contains("--every is 0 s"));
}

TEST_CASE("a line is left with the thread that is writing", "[api][watch]") {
  std::promise<void> started;
  std::promise<void> released;
  std::string written;
  line_writer lines([&](std::string_view text) {
    if (written.empty()) {
      started.set_value();
      released.get_future().wait();
    }
    written += text;
  });
  std::thread slow([&] { lines.write("window\n"); });
  started.get_future().wait();
  lines.write("first\n");
  lines.write("second\n");
  released.set_value();
  slow.join();
  CHECK(written == "window\nfirst\nsecond\n");
}

TEST_CASE("the views show the longest episodes, and what came and went", "[api][watch]") {
  window_history history;
  const auto add = [&](tick end, const std::vector<channel_id>& order) {
    const recording spikes({{"A"}, {"B"}, {"C"}, {"D"}}, {0, 4 * millisecond, 8 * millisecond}, order);
    return history.add({{0, end}, spikes, mine(spikes, plain_watch().search, {.device = device_choice::cpu})});
  };
  const auto names = [](const std::vector<shown_episode>& episodes) {
    std::string text;
    for (const shown_episode& each : episodes) text += fmt::format("{} at {};", each.name(), each.time);
    return text;
  };
  CHECK(names(add(1, {0, 1, 2}).leading) == "A (0,5] B (0,5] C at 0;");
  const window_digest changed = add(2, {0, 1, 3});
  CHECK(names(changed.arrived) == "A (0,5] B (0,5] D at 2;");
  CHECK(names(changed.gone) == "A (0,5] B (0,5] C at 2;");
  const window_digest back = add(3, {0, 1, 2});
  CHECK(names(back.gone) == "A (0,5] B (0,5] D at 3;");
  REQUIRE(back.courses[0].size() == 3);
  CHECK(back.courses[0][1].count == 0);
  CHECK(back.courses[0][2].count == 1);
}

}  // namespace spikemine::test
