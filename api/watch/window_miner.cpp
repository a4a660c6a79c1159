#include "api/watch/window_miner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "api/engines.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine {
namespace {

/// A live window gives way to newer ones after waiting this long. A shorter hitch is caught up with.
constexpr double stale_seconds = 0.25;
/// Skipped windows are reported with the next that is mined, and at once if that is this long in coming.
constexpr double slow_seconds = 2;

/// How far a backlog is read ahead of the mining.
constexpr std::size_t most_queued_windows = 256;
constexpr std::size_t most_queued_spikes = 1 << 17;

/// As it waits, as it is remembered, in the window's recording, and in the miner's index; each with room to grow.
constexpr std::size_t bytes_per_watched_spike = 128;

std::size_t count_spikes(const std::list<spike_slice>& slices) {
  std::size_t count = 0;
  for (const spike_slice& slice : slices) count += slice.size();
  return count;
}

/// Drops the slices that end before `from`, and says how many spikes they had.
std::size_t drop_before(tick from, std::list<spike_slice>& slices) {
  std::size_t count = 0;
  for (; !slices.empty() && slices.front().back().time < from; slices.pop_front()) count += slices.front().size();
  return count;
}

execution for_mining(execution settings, const watch_handlers& handlers, std::stop_token stop) {
  settings.on_progress = nullptr;
  settings.on_warning = handlers.on_warning;
  settings.stop = std::move(stop);
  return settings;
}

}  // namespace

window_miner::window_miner(const watch_options& options, const watch_handlers& handlers, execution settings)
    : options_(options),
      handlers_(handlers),
      pass_on_stop_(settings.stop, [this] { stopper_.request_stop(); }),
      device_(for_mining(std::move(settings), handlers, stopper_.get_token()), backend::reach::both_devices),
      most_spikes_(
          std::clamp<std::size_t>(device_.host().memory_budget() / bytes_per_watched_spike, 1, recording::max_spikes)),
      thread_(&window_miner::run, this) {}

window_miner::~window_miner() {
  stopper_.request_stop();
  if (thread_.joinable()) thread_.join();
}

void window_miner::add(due_window window) {
  std::unique_lock lock(mutex_);
  if (window.policy == when_behind::wait) {
    changed_.wait(lock, stopper_.get_token(),
                  [&] { return queue_.size() < most_queued_windows && queued_spikes_ < most_queued_spikes; });
  }
  if (stopper_.stop_requested()) return;
  queued_spikes_ += count_spikes(window.new_spikes);
  queue_.push_back(std::move(window));
  skip_stale();
  const bool is_slow = queue_[0].skipped > 0 && since_taken_.seconds() > slow_seconds;
  const std::optional<tick> slow_end = is_slow ? std::exchange(untold_end_, {}) : std::nullopt;
  lock.unlock();
  changed_.notify_all();
  if (!slow_end) return;
  handlers_.on_warning(
      fmt::format("the window that ends at {} s is not done after {} s, and later ones are being skipped",
                  format_time(*slow_end, second), slow_seconds));
}

void window_miner::finish() {
  {
    const std::scoped_lock lock(mutex_);
    is_finishing_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
  check();
}

void window_miner::check() const {
  if (!stopper_.stop_requested()) return;
  if (has_failed_) std::rethrow_exception(failure_);
  throw interrupted();
}

/// If the first live window is stale, the newest takes over from it and from all between.
void window_miner::skip_stale() {
  auto old = std::ranges::find(queue_, when_behind::skip_windows, &due_window::policy);
  if (old == queue_.end() || old->waiting.seconds() < stale_seconds) return;
  while (old + 1 != queue_.end() && old[1].policy == when_behind::skip_windows && old[1].epoch == old->epoch) {
    due_window& next = old[1];
    old->new_channels.insert(old->new_channels.end(), next.new_channels.begin(), next.new_channels.end());
    next.new_channels = std::move(old->new_channels);
    next.new_spikes.splice(next.new_spikes.begin(), old->new_spikes);
    queued_spikes_ -= drop_before(next.times.from, next.new_spikes);
    next.kept_from = std::max(next.kept_from, old->kept_from);
    next.skipped += old->skipped + 1;
    old = queue_.erase(old);
  }
}

std::optional<due_window> window_miner::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stopper_.get_token(), [&] { return !queue_.empty() || is_finishing_; });
  if (queue_.empty() || stopper_.stop_requested()) return std::nullopt;
  skip_stale();
  due_window first = std::move(queue_.front());
  queue_.pop_front();
  queued_spikes_ -= count_spikes(first.new_spikes);
  untold_end_ = first.times.to;
  since_taken_.lap();
  lock.unlock();
  changed_.notify_all();
  return first;
}

void window_miner::run() {
  try {
    while (std::optional<due_window> window = take()) {
      if (window->skipped > 0) {
        missed_ += window->skipped;
        const tick first_end = window->times.to - static_cast<tick>(window->skipped) * options_.every;
        handlers_.on_warning(
            fmt::format("mining fell behind and skipped {}, ending from {} s to {} s; raise --every or --min-count",
                        counted(window->skipped, "window"), format_time(first_end, second),
                        format_time(window->times.to - options_.every, second)));
      }
      remember(*window);
      mine_window(*window);
    }
  } catch (...) {
    failure_ = std::current_exception();
    has_failed_ = true;
    stopper_.request_stop();
  }
}

void window_miner::remember(due_window& window) {
  if (window.epoch != epoch_) {
    epoch_ = window.epoch;
    spikes_.clear();
    spike_count_ = 0;
    kept_from_.reset();
  }
  channels_.insert(channels_.end(), window.new_channels.begin(), window.new_channels.end());
  spike_count_ += count_spikes(window.new_spikes);
  spikes_.splice(spikes_.end(), window.new_spikes);
  spike_count_ -= drop_before(window.times.from, spikes_);
  kept_from_ = std::max(kept_from_, window.kept_from);
  while (spike_count_ > most_spikes_) {
    const tick after_oldest = spikes_.front().back().time + 1;
    kept_from_ = std::max(kept_from_.value_or(after_oldest), after_oldest);
    spike_count_ -= drop_before(after_oldest, spikes_);
  }
}

void window_miner::mine_window(const due_window& window) {
  watched_window result{window.times};
  try {
    if (kept_from_ > window.times.from) {
      throw limit_error(fmt::format("the memory budget holds {}; shorten --window, or raise --memory-limit",
                                    counted(most_spikes_, "spike")));
    }
    std::vector<tick> times;
    std::vector<channel_id> ids;
    times.reserve(spike_count_);
    ids.reserve(spike_count_);
    for (const spike_slice& slice : spikes_) {
      for (const auto [time, id] : slice) {
        if (time < window.times.from) continue;
        times.push_back(time);
        ids.push_back(id);
      }
    }
    result.spikes = recording(channels_, std::move(times), std::move(ids));
    result.mined = mine_on(device_, result.spikes, options_.search);
  } catch (const limit_error& failure) {
    ++missed_;
    return handlers_.on_warning(fmt::format("the window from {} s to {} s is too large and is skipped: {}",
                                            format_time(window.times.from, second),
                                            format_time(window.times.to, second), failure.what()));
  }
  handlers_.on_window(result);
}

}  // namespace spikemine
