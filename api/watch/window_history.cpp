#include "api/watch/window_history.hpp"

#include <algorithm>
#include <unordered_set>

#include "mining/episode_text.hpp"

namespace spikemine {
namespace {

constexpr std::size_t most_leading = 12;
constexpr std::size_t most_changes = 6;
/// Courses are kept for more than the leading, so that one which rises to them has a past.
constexpr std::size_t most_courses = 200;
constexpr std::size_t longest_course = 300;

/// Notes every episode of two channels or more in `counts`, and gives those that are no part of another, longest first.
std::vector<shown_episode> maximal_episodes(const watched_window& window,
                                            std::unordered_map<std::string, std::uint64_t>& counts) {
  const episode_set& found = window.mined.episodes;
  episode_writer writer(window.spikes);
  std::unordered_set<std::string> parts;
  std::vector<shown_episode> maximal;
  episode sequence;
  std::size_t end = found.size();
  for (auto level = window.mined.levels.rbegin(); level != window.mined.levels.rend() && level->size > 1; ++level) {
    for (std::size_t index = end - level->frequent; index < end; ++index) {
      found.get(index, sequence);
      shown_episode shown{.well = window.spikes.channels()[sequence.channels[0]].well, .count = found.count(index)};
      writer.write(sequence, shown.text);
      counts.emplace(shown.name(), shown.count);
      if (!parts.contains(shown.name())) maximal.push_back(shown);
      const auto& [channels, gaps] = sequence;
      for (const int skipped : {0, 1}) {
        writer.write({{channels.begin() + skipped, channels.end() - 1 + skipped},
                      {gaps.begin() + skipped, gaps.end() - 1 + skipped}},
                     shown.text);
        parts.insert(shown.name());
      }
    }
    end -= level->frequent;
  }
  return maximal;
}

/// The first few of `fresh` that pass `is_change`, followed by those of `earlier` that still do.
std::vector<shown_episode> latest_changes(std::span<const shown_episode> fresh, const auto& is_change, tick time,
                                          std::span<const shown_episode> earlier, const auto& still_holds) {
  std::vector<shown_episode> changes;
  for (const shown_episode& each : fresh) {
    if (changes.size() < most_changes && is_change(each)) changes.emplace_back(each).time = time;
  }
  for (const shown_episode& each : earlier) {
    if (changes.size() < most_changes && still_holds(each)) changes.push_back(each);
  }
  return changes;
}

}  // namespace

window_digest window_history::add(const watched_window& window) {
  const tick now = window.times.to;
  if (now <= last_.times.to) *this = {};  // the clock has started again
  std::unordered_map<std::string, std::uint64_t> counts;
  std::vector<shown_episode> maximal = maximal_episodes(window, counts);
  const auto count_in = [](const auto& all, const std::string& name) -> std::uint64_t {
    const auto found = all.find(name);
    return found == all.end() ? 0 : found->second;
  };
  for (shown_episode& each : maximal) each.previous_count = count_in(counts_, each.name());

  const auto is_new = [](const shown_episode& each) { return each.previous_count == 0; };
  const auto is_gone = [&](const shown_episode& each) { return !counts.contains(each.name()); };
  const auto is_maximal = [&](const shown_episode& each) {
    return std::ranges::any_of(maximal,
                               [&](const auto& other) { return other.text == each.text && other.well == each.well; });
  };
  window_digest digest{.times = window.times,
                       .frequent = window.mined.episodes.size(),
                       .mining_seconds = window.mined.run.compute_seconds,
                       .leading = {maximal.begin(), maximal.begin() + std::min(maximal.size(), most_leading)},
                       .arrived = latest_changes(maximal, is_new, now, last_.arrived, is_maximal),
                       .gone = latest_changes(maximal_, is_gone, now, last_.gone, is_gone)};

  decltype(courses_) courses;
  for (const shown_episode& each : std::span(maximal).first(std::min(maximal.size(), most_courses)))
    courses.emplace(each.name(), std::move(courses_[each.name()]));
  for (auto& [name, course] : courses_) {
    const bool was_frequent = std::ranges::any_of(course, [](const auto& point) { return point.count > 0; });
    if (was_frequent && courses.size() < 2 * most_courses) courses.try_emplace(name, std::move(course));
  }
  for (auto& [name, course] : courses) {
    course.push_back({now, count_in(counts, name)});
    if (course.size() > longest_course) course.pop_front();
  }
  for (const shown_episode& each : digest.leading)
    digest.courses.emplace_back(courses[each.name()].begin(), courses[each.name()].end());

  courses_ = std::move(courses);
  counts_ = std::move(counts);
  maximal_ = std::move(maximal);
  return last_ = std::move(digest);
}

}  // namespace spikemine
