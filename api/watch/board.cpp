#include "api/watch/board.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "core/time_text.hpp"
#include "results/page.hpp"

namespace spikemine {
namespace {

constexpr tick raster_span = 10 * second;
constexpr std::size_t most_raster_spikes = 50'000;
constexpr std::size_t most_shown_warnings = 3;

void write_shown(json_writer& json, std::string_view key, std::span<const shown_episode> episodes,
                 std::span<const std::vector<window_digest::point>> courses = {}) {
  json.key(key).begin_list();
  for (std::size_t i = 0; i < episodes.size(); ++i) {
    json.begin_object().member("name", printable(episodes[i].name())).member("count", episodes[i].count);
    json.member("previous", episodes[i].previous_count).member("time", in_seconds(episodes[i].time));
    if (i < courses.size()) {
      json.key("course").begin_list();
      for (const auto [time, count] : courses[i]) json.begin_list().value(in_seconds(time)).value(count).end();
      json.end();
    }
    json.end();
  }
  json.end();
}

/// The channels of `chosen` in the raster, and the times of its occurrences there.
void write_marks(json_writer& json, const recording& spikes, const shown_episode& chosen) {
  const episode_outline outline = parse_outline(chosen.text);
  episode sequence{.gaps = outline.gaps};
  for (const std::string& label : outline.labels) {
    const auto found = std::ranges::find(spikes.channels(), channel{label, chosen.well});
    if (found == spikes.channels().end()) return;
    sequence.channels.push_back(found - spikes.channels().begin());
  }
  json.member("members", sequence.channels).key("marks").begin_list();
  const auto found = occurrences(spikes, {&sequence, 1}, {.threads = 1});
  for (const tick time : found[0]) json.value(in_seconds(time));
  json.end();
}

/// Times are microseconds after `from`.
void write_trains(json_writer& json, const recording& spikes, tick from) {
  std::vector<std::string> names;
  for (const channel& each : spikes.channels())
    names.push_back(
        printable(each.well.empty() || each.label.starts_with(each.well) ? each.label : each.well + ' ' + each.label));
  std::vector<std::vector<tick>> trains(names.size());
  for (std::size_t i = 0; i < spikes.size(); ++i)
    trains[spikes.channel_ids()[i]].push_back((spikes.times()[i] - from) / microsecond);
  json.member("from", in_seconds(from)).member("names", names).member("trains", trains);
}

}  // namespace

watch_board::watch_board(std::string title, const watch_options& options)
    : title_(std::move(title)), options_(options) {
  for (std::string& name : triggers(options.episodes, {}).names())
    summary_.triggers.push_back({.text = std::move(name)});
}

void watch_board::listen(watch_handlers& handlers, watch_extras& extras) {
  const auto also_here = [this](auto& handler) {
    handler = [this, first = std::move(handler)](const auto& event) {
      if (first) first(event);
      this->add(event);
    };
  };
  also_here(handlers.on_window);
  also_here(handlers.on_occurrence);
  also_here(handlers.on_warning);
  extras.on_spikes = [this](auto spikes, auto channels, tick clock) { add(spikes, channels, clock); };
}

void watch_board::add(std::span<const datasets::timed_spike> spikes, std::span<const channel> channels, tick clock) {
  const std::scoped_lock lock(mutex_);
  shown_as_.resize(channels.size());
  for (const auto [time, id] : spikes) {
    if (!summary_.clock || time < *summary_.clock) {
      recent_.clear();
      recent_from_ = time;
    }
    summary_.clock = time;
    if (!shown_as_[id]) {
      shown_as_[id] = channels_.size();
      channels_.push_back(channels[id]);
    }
    recent_.push_back({time, *shown_as_[id]});
  }
  if (!summary_.clock) return;
  summary_.clock = clock = std::max(clock, *summary_.clock);
  recent_from_ = std::max(recent_from_, clock - raster_span);
  if (recent_.size() > most_raster_spikes)
    recent_from_ = std::max(recent_from_, recent_[recent_.size() - most_raster_spikes - 1].time + 1);
  while (!recent_.empty() && recent_.front().time < recent_from_) recent_.pop_front();
  summary_.spikes_per_second = clock > recent_from_ ? recent_.size() / in_seconds(clock - recent_from_) : 0;
  summary_.channels = channels_.size();
}

void watch_board::add(const watched_window& window) {
  auto digest = std::make_shared<const window_digest>(history_.add(window));
  const std::scoped_lock lock(mutex_);
  summary_.window.swap(digest);
}

void watch_board::add(const watched_occurrence& found) {
  const std::scoped_lock lock(mutex_);
  std::vector<shown_episode>& all = summary_.triggers;
  auto row = std::ranges::find_if(all, [&](const shown_episode& each) {
    return each.text == found.episode && (each.well == found.well || each.count == 0);
  });
  if (row == all.end()) row = all.insert(row, {.text = found.episode});
  row->well = found.well;
  row->time = found.end;
  ++row->count;
}

void watch_board::add(std::string_view warning) {
  const std::scoped_lock lock(mutex_);
  ++summary_.warning_count;
  summary_.warnings.emplace(summary_.warnings.begin(), warning);
  if (summary_.warnings.size() > most_shown_warnings) summary_.warnings.pop_back();
}

board_summary watch_board::summary() const {
  const std::scoped_lock lock(mutex_);
  return summary_;
}

std::string watch_board::page() const {
  return results::assemble_page(
      "watch.html", json_text([&](json_writer& json) {
        json.begin_object().member("source", title_).member("min_count", options_.search.min_count);
        json.member("window_s", in_seconds(options_.window)).member("every_s", in_seconds(options_.every)).end();
      }));
}

std::string watch_board::state_json(const std::string& chosen) const {
  std::unique_lock lock(mutex_);
  const board_summary now = summary_;
  const tick from = recent_from_;
  std::vector<channel> channels = channels_;
  const std::vector<datasets::timed_spike> recent(recent_.begin(), recent_.end());
  lock.unlock();

  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (const auto [time, id] : recent) {
    times.push_back(time);
    ids.push_back(id);
  }
  const recording spikes(std::move(channels), std::move(times), std::move(ids));
  std::vector<shown_episode> choices = now.triggers;
  if (now.window) choices.insert(choices.end(), now.window->leading.begin(), now.window->leading.end());
  auto marked = std::ranges::find(choices, chosen, [](const shown_episode& each) { return printable(each.name()); });
  if (marked == choices.end()) marked = choices.begin();

  return json_text([&](json_writer& json) {
    json.begin_object().member("rate", now.spikes_per_second).member("warning_count", now.warning_count);
    results::write_texts(json.key("warnings"), now.warnings);
    write_shown(json, "triggers", now.triggers);
    if (now.clock) {
      json.key("raster").begin_object().member("to", in_seconds(*now.clock));
      write_trains(json, spikes, from);
      if (marked != choices.end()) write_marks(json.member("marked", printable(marked->name())), spikes, *marked);
      json.end();
    }
    if (now.window) {
      json.key("window").begin_object().member("to", in_seconds(now.window->times.to));
      json.member("frequent", now.window->frequent).member("mining_ms", now.window->mining_seconds * 1000);
      write_shown(json, "leading", now.window->leading, now.window->courses);
      write_shown(json, "arrived", now.window->arrived);
      write_shown(json, "gone", now.window->gone);
      json.end();
    }
    json.end();
  });
}

}  // namespace spikemine
