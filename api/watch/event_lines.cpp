#include "api/watch/event_lines.hpp"

#include "api/episodes_json.hpp"
#include "core/time_text.hpp"

namespace spikemine {
namespace {

std::string event_line(std::string_view type, const std::function<void(json_writer&)>& write_members) {
  return json_text([&](json_writer& json) {
           write_members(json.begin_object().member("type", type));
           json.end();
         }) +
         '\n';
}

std::string line_of(const watched_window& window) {
  const episode_set& found = window.mined.episodes;
  const auto get = [&](std::size_t index, episode& sequence) {
    found.get(index, sequence);
    return found.count(index);
  };
  return event_line("window", [&](json_writer& json) {
    json.key("from_s").raw(format_time(window.times.from, second));
    json.key("to_s").raw(format_time(window.times.to, second));
    json.member("spikes", window.spikes.size());
    const counted_episodes episodes{window.spikes, found.size(), get};
    std::string rows;
    episode_json_writer(episodes).append(0, episodes.size, "", rows);
    json.key("episodes").begin_list();
    if (!rows.empty()) json.raw(rows);
    json.end();
  });
}

std::string line_of(const watched_occurrence& found) {
  return event_line("occurrence", [&](json_writer& json) {
    json.member("episode", found.episode);
    json.key("start_s").raw(format_time(found.start, second)).key("end_s").raw(format_time(found.end, second));
    if (!found.well.empty()) json.member("well", found.well);
  });
}

std::string line_of(std::string_view warning) {
  return event_line("warning", [&](json_writer& json) { json.member("message", warning); });
}

}  // namespace

watch_handlers as_json_lines(const std::function<void(std::string_view)>& take) {
  const auto handle = [take](const auto& event) { take(line_of(event)); };
  return {handle, handle, handle};
}

void line_writer::write(std::string_view line) {
  constexpr std::size_t most_left = 1 << 20;
  std::unique_lock lock(mutex_);
  has_room_.wait(lock, [&] { return !is_writing_ || left_.size() + line.size() < most_left; });
  if (is_writing_) {
    left_ += line;
    return;
  }
  is_writing_ = true;
  std::exception_ptr failure;
  for (std::string taken; !line.empty() && !failure; line = taken = std::exchange(left_, {})) {
    lock.unlock();
    try {
      write_(line);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
  }
  is_writing_ = false;
  has_room_.notify_all();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace spikemine
