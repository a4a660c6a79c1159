#include "datasets/live/spike_orderer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::datasets {
namespace {

// A clock has started again when it falls back by more than `restart_span` beyond the lateness allowed, and stays back
// for `restart_spikes` and for that span, of its own time or of ours.
constexpr tick restart_span = second;
constexpr std::size_t restart_spikes = 10;
constexpr std::size_t most_spikes_behind = 1 << 20;

std::string seconds_text(tick time) { return format_time(time, second) + " s"; }

}  // namespace

spike_orderer::spike_orderer(settings chosen)
    : settings_(std::move(chosen)),
      late_("late spike", settings_.warn),
      wild_("such spike", settings_.warn),
      jumps_("jump", settings_.warn),
      restarts_("restart", settings_.warn),
      stalls_("time", settings_.warn) {}

void spike_orderer::add(timed_spike spike) {
  ++received_;
  const auto is_far_ahead = [&] { return clock_ && spike.time - *clock_ > settings_.longest_step; };
  if (ahead_ && (is_far_ahead() || spike.time >= ahead_->time - settings_.max_lateness)) {
    jump();
  } else if (ahead_) {
    wild_.add(fmt::format("a spike at {} is left out, as the clock did not jump with it from {}",
                          seconds_text(ahead_->time), seconds_text(*clock_)));
    ahead_.reset();
  }
  if (spike.time < complete_until_) return take_late(spike);
  expects_restart_ = false;
  give_up_on_behind();
  if (is_far_ahead()) {
    ahead_ = spike;
  } else {
    accept(spike);
  }
}

void spike_orderer::advance_to(tick time) {
  if (ahead_ && time >= ahead_->time) jump();
  move_clock(time);
}

void spike_orderer::poll() {
  constexpr double untold_seconds = 0.2;
  if (behind_.size() >= restart_spikes && since_behind_.seconds() > in_seconds(restart_span)) restart();
  if (!behind_.empty() && !is_behind_told_ && since_behind_.seconds() > untold_seconds) {
    is_behind_told_ = true;
    settings_.warn(fmt::format("a spike at {} came when the clock was at {}; it is late, unless more follow it",
                               seconds_text(behind_[0].time), seconds_text(*clock_)));
  }
  for (complaints* each : {&late_, &wild_, &jumps_, &restarts_, &stalls_}) each->poll();
}

void spike_orderer::finish() {
  if (behind_.size() >= restart_spikes) restart();
  give_up_on_behind();
  if (ahead_) jump();
  release_until(max_time);
  for (complaints* each : {&late_, &wild_, &jumps_, &restarts_, &stalls_}) each->flush();
}

void spike_orderer::accept(timed_spike spike) {
  waiting_.push(spike);
  move_clock(spike.time);
  if (waiting_.size() <= settings_.most_waiting) return;
  stalls_.add(fmt::format("more than {} wait within --max-lateness, so all before {} is taken to be here; lower it",
                          counted(settings_.most_waiting, "spike"), seconds_text(*clock_)));
  complete_until_ = *clock_;
  release_until(complete_until_);
}

void spike_orderer::move_clock(tick time) {
  clock_ = std::max(clock_.value_or(time), time);
  complete_until_ = std::max(complete_until_, *clock_ - settings_.max_lateness);
  release_until(complete_until_);
}

void spike_orderer::release_until(tick time) {
  while (!waiting_.empty() && waiting_.top().time <= time) {
    const timed_spike first = waiting_.top();
    waiting_.pop();
    settings_.on_spike(first);
  }
}

void spike_orderer::take_late(timed_spike spike) {
  if (behind_.empty()) {
    if (!expects_restart_ && complete_until_ - spike.time <= restart_span) return report_late(spike.time, 1);
    since_behind_.lap();
    is_behind_told_ = false;
  }
  behind_.push_back(spike);
  const bool stays_back = behind_.size() >= restart_spikes && spike.time - behind_[0].time >= restart_span;
  if (expects_restart_ || stays_back || behind_.size() == most_spikes_behind) restart();
}

void spike_orderer::report_late(tick time, std::uint64_t count) {
  late_.add(fmt::format("the spike at {} came {} ms late, past --max-lateness, and is left out", seconds_text(time),
                        format_time(*clock_ - time, millisecond)),
            count);
}

void spike_orderer::give_up_on_behind() {
  if (behind_.empty()) return;
  report_late(behind_[0].time, behind_.size());
  behind_.clear();
}

void spike_orderer::jump() {
  const timed_spike first = *std::exchange(ahead_, {});
  jumps_.add(fmt::format("the clock jumps from {} to {}", seconds_text(*clock_), seconds_text(first.time)));
  accept(first);
}

void spike_orderer::restart() {
  const std::vector<timed_spike> first = std::exchange(behind_, {});
  release_until(max_time);
  settings_.on_restart();
  restarts_.add(fmt::format("the clock went back from {} to {} with spike number {}; windows and triggers start again",
                            seconds_text(*clock_), seconds_text(first[0].time),
                            with_commas(received_ - first.size() + 1)));
  clock_.reset();
  complete_until_ = -max_time;
  expects_restart_ = false;
  for (const timed_spike spike : first) {
    if (spike.time < complete_until_) {
      report_late(spike.time, 1);
    } else {
      accept(spike);
    }
  }
}

}  // namespace spikemine::datasets
