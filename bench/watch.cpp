#include "bench/watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include <spikemine/error.hpp>
#include <spikemine/generate.hpp>

#include "bench/measure.hpp"
#include "bench/watch_rig.hpp"
#include "core/machine.hpp"
#include "core/random.hpp"
#include "core/time_text.hpp"

namespace spikemine::bench {
namespace {

constexpr tick watched_window_span = 60 * second;
constexpr std::string_view stream_header = "time_s,channel\n";

watch_options natural_watch() {
  return {.search = {.gaps = {{0, 5 * millisecond}}, .min_count = 30, .max_episodes = most_watched_episodes},
          .window = watched_window_span};
}

std::string rows_within(const recording& spikes, time_interval times) {
  std::string rows;
  for (std::size_t i = std::ranges::lower_bound(spikes.times(), times.from) - spikes.times().begin();
       i < spikes.size() && spikes.times()[i] < times.to; ++i) {
    rows.append(format_time(spikes.times()[i], second)).append(1, ',');
    rows.append(spikes.channels()[spikes.channel_ids()[i]].label).append(1, '\n');
  }
  return rows;
}

/// The spikes of `duration` from `from` on, as the rows of each `step`.
std::vector<std::string> blocks_of(const recording& spikes, tick from, tick duration, tick step) {
  std::vector<std::string> blocks;
  for (tick start = from; start < from + duration; start += step)
    blocks.push_back(rows_within(spikes, {start, start + step}));
  return blocks;
}

void sleep_until_due(const stopwatch& since_start, tick due) {
  std::this_thread::sleep_for(std::chrono::duration<double>(in_seconds(due) - since_start.seconds()));
}

/// When each line of one type came back.
std::future<std::vector<double>> arrivals_of(std::string_view type, watch_rig& rig, const stopwatch& clock) {
  return std::async(std::launch::async, [&rig, &clock, start = fmt::format(R"({{"type": "{}")", type)] {
    std::vector<double> seconds;
    for (std::string line; !(line = rig.receive()).empty();) {
      if (line.starts_with(start)) seconds.push_back(clock.seconds());
    }
    return seconds;
  });
}

void check_answer(bool is_right, std::string_view what) {
  if (!is_right) throw std::logic_error(fmt::format("bench watch: {}", what));
}

class watch_experiments {
 public:
  watch_experiments(const watch_benchmark& settings, const execution& device)
      : settings_(settings), device_(device), duration_(settings.seconds * second) {}

  watch_measurements run() && {
    const recording flood = make_flood();
    intake("intake", flood, true);
    intake("backlog", flood, false);
    const recording culture = generate_culture({settings_.seed, settings_.channels, 3 * watched_window_span}).spikes;
    refresh(culture);
    trigger(culture);
    result_.run.threads = device_.threads == 0 ? usable_cores() : device_.threads;
    result_.machine = describe_machine(result_.run.threads, result_.run.device == "gpu" ? result_.run.device_name : "");
    return std::move(result_);
  }

 private:
  void report(std::string_view experiment, std::string_view measure, double value, std::string_view unit) {
    result_.measurements.rows.push_back({std::string(experiment), std::string(measure), value, std::string(unit)});
  }

  void report_delays(std::string_view experiment, std::vector<double> seconds) {
    std::ranges::sort(seconds);
    report(experiment, "samples", seconds.size(), "");
    report(experiment, "median", 1000 * median(seconds), "ms");
    if (seconds.size() >= 100)
      report(experiment, "99th percentile", 1000 * seconds[(seconds.size() * 99 + 99) / 100 - 1], "ms");
    report(experiment, "longest", 1000 * seconds.back(), "ms");
  }

  /// Evenly spaced spikes on channels drawn at random.
  recording make_flood() const {
    std::vector<channel> channels;
    for (std::uint32_t i = 0; i < settings_.channels; ++i) channels.push_back({std::to_string(i)});
    std::vector<tick> times(settings_.flood_rate * settings_.seconds);
    std::vector<channel_id> ids(times.size());
    random_source random(settings_.seed);
    for (std::size_t i = 0; i < times.size(); ++i) {
      times[i] = static_cast<tick>(i) * second / static_cast<tick>(settings_.flood_rate);
      ids[i] = random.below(settings_.channels);
    }
    return {std::move(channels), std::move(times), std::move(ids)};
  }

  /// A live stream comes in a block each millisecond, and each second of it is mined for the pairs that stand out. A
  /// backlog waits for the mining, so that only counts channels, to show what the intake alone can do.
  void intake(std::string_view name, const recording& flood, bool is_live) {
    const std::vector<std::string> blocks = blocks_of(flood, 0, duration_, millisecond);
    const std::uint64_t per_channel = settings_.flood_rate / settings_.channels;
    const stopwatch clock;
    watch_rig rig(
        {.search = {.gaps = {{0, 5 * millisecond}}, .min_count = 1 + per_channel * 3 / 4, .max_size = is_live ? 2 : 1},
         .window = second},
        device_, [](const watched_window&) {});
    auto windows = arrivals_of("window", rig, clock);
    rig.send(stream_header);
    const stopwatch since_start;
    double longest_lag = 0;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const tick due = static_cast<tick>(i + 1) * millisecond;
      if (is_live) sleep_until_due(since_start, due);
      rig.send(blocks[i]);
      longest_lag = std::max(longest_lag, since_start.seconds() - in_seconds(due));
    }
    const double sending_seconds = since_start.seconds();
    const watch_totals totals = rig.finish();
    report(name, "rate", totals.spikes / (is_live ? sending_seconds : since_start.seconds()), "spikes/s");
    report(name, "lost", flood.size() - totals.spikes + totals.spikes_left_out, "spikes");
    if (is_live) report(name, "sender's longest lag", 1000 * longest_lag, "ms");
    report(name, "mined", windows.get().size(), "windows");
    report(name, "skipped", totals.windows_missed, "windows");
    check_answer(rig.recorded() == flood, "the record differs from what was sent");
  }

  /// From sending the second that completes a window to having read its line, for 60 full windows in turn.
  void refresh(const recording& culture) {
    watch_options options = natural_watch();
    options.max_lateness = 0;
    watched_window last;
    watch_rig rig(options, device_, [&](const watched_window& window) {
      if (window.times.from == watched_window_span) last = window;
    });
    rig.send(stream_header);
    std::vector<double> delays;
    tick sent_until = 0;
    for (tick end = second; end <= 2 * watched_window_span; end += second) {
      const auto closing = std::ranges::lower_bound(culture.times(), end);
      check_answer(closing != culture.times().end() && *closing < end + second, "the culture is silent for a second");
      const std::string rows = rows_within(culture, {sent_until, *closing + 1});
      sent_until = *closing + 1;
      const stopwatch watch;
      rig.send(rows);
      if (const std::string line = rig.receive(); !line.starts_with(R"({"type": "window")"))
        throw limit_error(fmt::format("a window was not mined, so try fewer --channels: {}", line));
      if (end > watched_window_span) delays.push_back(watch.seconds());
    }
    const stopwatch clock;
    const auto rest = arrivals_of("window", rig, clock);
    rig.finish();
    rest.wait();
    result_.run = last.mined.run;
    report("refresh", "window", last.spikes.size(), "spikes");
    report("refresh", "frequent", last.mined.episodes.size(), "episodes");
    report_delays("refresh", delays);
    const recording same = select(culture, {.from = last.times.from, .to = last.times.to});
    const episode_set expected = mine(same, options.search, {.device = device_choice::cpu}).episodes;
    check_answer(expected.size() == last.mined.episodes.size(), "a window differs from mine");
    for (std::size_t i = 0; i < expected.size(); ++i)
      check_answer(expected.count(i) == last.mined.episodes.count(i), "a window differs from mine");
  }

  /// From sending an occurrence's last spike to having read its line. The window is full, and due every 5 ms, so that
  /// the mining hardly rests.
  void trigger(const recording& culture) {
    constexpr tick step = 5 * millisecond;
    watch_options options = natural_watch();
    options.every = step;
    options.max_lateness = 0;
    options.episodes = {"first (0,5] last"};
    std::atomic<std::size_t> mined = 0;
    const stopwatch clock;
    watch_rig rig(
        options, device_, [&](const watched_window&) { ++mined; }, select(culture, {.to = watched_window_span}));
    auto arrivals = arrivals_of("occurrence", rig, clock);
    rig.send(stream_header);
    std::this_thread::sleep_for(std::chrono::seconds(1));  // for the windows of the past to be skipped
    std::vector<std::string> blocks = blocks_of(culture, watched_window_span, duration_, step);
    std::vector<double> sent;
    const std::size_t mined_before = mined;
    const stopwatch since_start;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const tick end = watched_window_span + static_cast<tick>(i + 1) * step;
      blocks[i] += fmt::format("{},first\n{},last\n", format_time(end - 1, second), format_time(end, second));
      sleep_until_due(since_start, end - watched_window_span);
      sent.push_back(clock.seconds());
      rig.send(blocks[i]);
    }
    const std::size_t mined_meanwhile = mined - mined_before;
    rig.finish();
    std::vector<double> delays = arrivals.get();
    check_answer(delays.size() == sent.size(), "the triggers differ from those that were planted");
    for (std::size_t i = 0; i < sent.size(); ++i) delays[i] -= sent[i];
    report_delays("trigger", delays);
    report("trigger", "mined meanwhile", mined_meanwhile, "windows");
  }

  watch_benchmark settings_;
  execution device_;
  tick duration_;
  watch_measurements result_{.measurements = {{"experiment", "measure", "value", "unit"}}};
};

}  // namespace

watch_measurements run_watch_benchmark(const watch_benchmark& settings, const execution& device) {
  return watch_experiments(settings, device).run();
}

}  // namespace spikemine::bench
