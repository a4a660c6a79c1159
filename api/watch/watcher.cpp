#include <spikemine/watch.hpp>

#include "api/watch/stream_watcher.hpp"

namespace spikemine {

class watcher::state : public stream_watcher {
  using stream_watcher::stream_watcher;
};

watcher::watcher(const watch_options& options, watch_handlers handlers, const execution& settings)
    : state_(std::make_unique<state>(options, std::move(handlers), settings)) {}

watcher::~watcher() = default;

channel_id watcher::channel(std::string_view label, std::string_view well) { return state_->channel_of(label, well); }

void watcher::push(std::span<const tick> times, std::span<const channel_id> channels, when_behind policy) {
  state_->push(times, channels, policy);
}

void watcher::advance_to(tick time, when_behind policy) { state_->advance_to(time, policy); }

void watcher::finish() { state_->finish(); }

}  // namespace spikemine
