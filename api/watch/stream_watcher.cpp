#include "api/watch/stream_watcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "mining/level_wise.hpp"

namespace spikemine {
namespace {

/// Of the empty windows within a jump of the clock, this many are still worth a line each.
constexpr tick most_empty_windows = 1000;

/// A year. Sums of a time and a few of these fit a tick.
constexpr tick longest_watch_setting = 365 * 24 * 3600 * second;

watch_options checked_for_watching(watch_options options) {
  check_options(options.search);
  const auto check = [](std::string_view flag, tick value, tick least) {
    if (value >= least && value <= longest_watch_setting) return;
    throw input_error(fmt::format("--{} is {} s, but must be from {} ms to a year", flag, format_time(value, second),
                                  format_time(least, millisecond)));
  };
  check("window", options.window, millisecond);
  check("every", options.every, millisecond);
  check("max-lateness", options.max_lateness, 0);
  return options;
}

watch_handlers with_every_handler(watch_handlers handlers) {
  if (!handlers.on_window) handlers.on_window = [](const watched_window&) {};
  if (!handlers.on_occurrence) handlers.on_occurrence = [](const watched_occurrence&) {};
  if (!handlers.on_warning) handlers.on_warning = [](std::string_view) {};
  return handlers;
}

/// A trigger must not wait for a core, so the thread that pushes counts as one of the threads.
execution beside_triggers(execution settings, const watch_options& options) {
  if (options.episodes.empty()) return settings;
  settings.threads = std::max(settings.threads == 0 ? usable_cores() : settings.threads, 2U) - 1;
  return settings;
}

time_interval times_kept_by(const selection& keep) {
  select(recording(), {.from = keep.from, .to = keep.to});  // it checks their order
  return {keep.from.value_or(-max_time), keep.to.value_or(max_time + 1)};
}

tick round_down_to(tick time, tick step) { return time - (time % step + step) % step; }

void check_watched_time(tick time) {
  if (time < -max_time || time > max_time) throw input_error("a time is more than 73 years from time zero");
}

}  // namespace

stream_watcher::stream_watcher(watch_options options, watch_handlers handlers, const execution& settings,
                               watch_extras extras)
    : options_(checked_for_watching(std::move(options))),
      handlers_(with_every_handler(std::move(handlers))),
      extras_(std::move(extras)),
      kept_times_(times_kept_by(extras_.keep)),
      triggers_(options_.episodes, handlers_.on_occurrence),
      longest_step_(std::max({60 * second, options_.max_lateness, triggers_.longest_gap()})),
      miner_(options_, handlers_, beside_triggers(settings, options_)),
      order_({.max_lateness = options_.max_lateness,
              .longest_step = longest_step_,
              .most_waiting = miner_.most_spikes(),
              .on_spike = [this](datasets::timed_spike spike) { take(spike); },
              .on_restart = [this] { end_epoch(); },
              .warn = handlers_.on_warning}),
      unseen_labels_(extras_.keep.channels.begin(), extras_.keep.channels.end()),
      unseen_wells_(extras_.keep.wells.begin(), extras_.keep.wells.end()) {
  for (const std::string& label : triggers_.labels()) unseen_labels_.insert(label);
  if (!options_.record.empty()) log_.emplace(options_.record);
}

channel_id stream_watcher::channel_of(std::string_view label, std::string_view well) {
  const channel_id id = numbers_.id_of(label, well, channels_);
  if (id < is_kept_.size()) return id;
  const channel& added = channels_.back();
  const selection& keep = extras_.keep;
  const auto has = [](const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
  };
  is_kept_.push_back((keep.channels.empty() || has(keep.channels, added.label)) &&
                     !has(keep.exclude_channels, added.label) && (keep.wells.empty() || has(keep.wells, added.well)));
  if (is_kept_.back()) {
    unseen_labels_.erase(added.label);
    unseen_wells_.erase(added.well);
  }
  if (log_) log_->add_channel(added);
  triggers_.add_channel(added);
  next_.new_channels.push_back(added);
  return id;
}

void stream_watcher::push(std::span<const tick> times, std::span<const channel_id> ids, when_behind policy) {
  check_open();
  if (times.size() != ids.size())
    throw input_error(fmt::format("{} times came with {} channels", times.size(), ids.size()));
  std::ranges::for_each(times, check_watched_time);
  for (const channel_id id : ids) {
    if (id >= channels_.size()) throw input_error(fmt::format("no channel has the number {}", id));
  }
  if (log_) log_->write(times, ids);
  received_ += times.size();
  policy_ = policy;
  for (std::size_t i = 0; i < times.size(); ++i) order_.add({times[i], ids[i]});
  after_input();
}

void stream_watcher::advance_to(tick time, when_behind policy) {
  check_open();
  check_watched_time(time);
  policy_ = policy;
  order_.advance_to(time);
  after_input();
}

void stream_watcher::finish() {
  if (!std::exchange(is_finished_, true)) {
    order_.finish();
    if (extras_.on_spikes && !untold_.empty()) extras_.on_spikes(untold_, channels_, last_spike_);
    end_epoch();
    report_unseen();
  }
  miner_.finish();
}

void stream_watcher::watch(datasets::live_source& source) {
  std::vector<channel_id> id_here;
  try {
    for (bool has_more = true; has_more && order_.complete_until() < kept_times_.to;) {
      datasets::live_batch batch;
      has_more = source.next(batch);
      for (const channel& each : batch.new_channels) id_here.push_back(channel_of(each.label, each.well));
      for (channel_id& id : batch.ids) id = id_here[id];
      if (batch.after_break) order_.expect_restart();
      const when_behind policy = batch.is_live ? when_behind::skip_windows : when_behind::wait;
      push(batch.times, batch.ids, policy);
      if (batch.clock) advance_to(*batch.clock, policy);
    }
  } catch (const interrupted&) {  // NOLINT(bugprone-empty-catch): `finish` throws it again
  }
  source.flush_warnings();
  finish();
}

void stream_watcher::check_open() const {
  if (is_finished_) throw input_error("this watcher has finished, and takes no more spikes");
}

void stream_watcher::take(datasets::timed_spike spike) {
  if (!is_kept_[spike.channel] || spike.time < kept_times_.from || spike.time >= kept_times_.to) return;
  triggers_.add_spike(spike.time, spike.channel);
  if (!first_spike_) {
    first_spike_ = spike.time;
    const tick end = round_down_to(spike.time, options_.every) + options_.every;
    next_.times = {end - options_.window, end};
  }
  close_windows_until(spike.time);
  last_spike_ = spike.time;
  if (extras_.on_spikes) untold_.push_back(spike);
  if (spike.time < next_.times.from) return;
  slice_.push_back(spike);
  if (slice_.size() <= miner_.most_spikes()) return;
  slice_.clear();
  next_.kept_from = spike.time + 1;
}

void stream_watcher::after_input() {
  order_.poll();
  if (first_spike_) {
    const tick complete = std::min(order_.complete_until(), kept_times_.to);
    if (extras_.on_spikes) extras_.on_spikes(untold_, channels_, complete);
    untold_.clear();
    close_windows_until(complete);
    if (complete - *first_spike_ > options_.window) report_unseen();
  }
  miner_.check();
}

void stream_watcher::close_windows_until(tick time) {
  while (next_.times.to <= time) {
    const tick later = (time - next_.times.to) / options_.every;
    if (last_spike_ < next_.times.from && later > most_empty_windows && time - last_spike_ > longest_step_) {
      const tick end = next_.times.to + later * options_.every;
      handlers_.on_warning(fmt::format("{} with no spike are skipped, ending from {} s to {} s",
                                       counted(later, "window"), format_time(next_.times.to, second),
                                       format_time(end - options_.every, second)));
      next_.times = {end - options_.window, end};
    }
    close_window();
  }
}

void stream_watcher::close_window() {
  const time_interval following{next_.times.from + options_.every, next_.times.to + options_.every};
  due_window due = std::exchange(next_, {.times = following, .epoch = next_.epoch});
  if (!slice_.empty()) due.new_spikes.push_back(std::exchange(slice_, {}));
  due.policy = policy_;
  due.waiting.lap();
  miner_.add(std::move(due));
}

void stream_watcher::end_epoch() {
  if (first_spike_ && last_spike_ >= next_.times.to - options_.every) close_window();
  first_spike_.reset();
  ++next_.epoch;
  triggers_.reset();
}

void stream_watcher::report_unseen() {
  for (const auto& [names, noun] : {std::pair{&unseen_labels_, "channel"}, std::pair{&unseen_wells_, "well"}}) {
    for (const std::string& name : std::exchange(*names, {}))
      handlers_.on_warning(fmt::format("the {} {} has had no spike so far; check its name", noun, in_quotes(name)));
  }
}

}  // namespace spikemine
