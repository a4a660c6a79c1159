#include "mining/episode_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string gap_text(gap_window gap) {
  return fmt::format("({},{}]", format_time(gap.low, millisecond), format_time(gap.high, millisecond));
}

/// In quotes if it could be mistaken for part of the notation.
std::string label_text(const std::string& label) {
  if (!label.empty() && !label.starts_with('"') && label.find(']') == npos && trim(label) == label) return label;
  std::string text = "\"";
  for (const char c : label) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

[[noreturn]] void refuse(std::string_view whole, std::string_view problem) {
  throw input_error(fmt::format("the episode {} {}; write it as \"A (0,5] B (5,10] C\"", in_quotes(whole), problem));
}

/// Removes a label from the front of `rest`, leaving it empty or at the "(" of a window.
std::string take_label(std::string_view& rest, std::string_view whole) {
  rest = trim(rest);
  if (!rest.starts_with('"')) {
    const std::size_t close = rest.find(']');
    const std::size_t end = close == npos ? rest.size() : rest.rfind('(', close);
    if (end == npos) refuse(whole, "has a window that does not open with \"(\"");
    const std::string_view label = trim(rest.substr(0, end));
    if (label.empty()) refuse(whole, "lacks a channel");
    rest.remove_prefix(end);
    return std::string(label);
  }
  std::string label;
  while (rest.starts_with('"')) {
    const std::size_t close = rest.find('"', 1);
    if (close == npos) refuse(whole, "has a quote that is not closed");
    label += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (rest.starts_with('"')) label += '"';
  }
  rest = trim(rest);
  return label;
}

gap_window take_gap(std::string_view& rest, std::string_view whole) {
  const std::size_t close = rest.find(']');
  if (!rest.starts_with('(') || close == npos) refuse(whole, "lacks a window between two channels");
  const gap_window gap = parse_gap(rest.substr(1, close - 1), ',');
  rest.remove_prefix(close + 1);
  return gap;
}

/// The channels with this label: one for each well that has it.
std::span<const channel> channels_labelled(const std::string& label, const recording& spikes, std::string_view whole) {
  const auto found = std::ranges::equal_range(spikes.channels(), label, natural_less, &channel::label);
  if (!found.empty()) return {found.begin(), found.end()};
  if (label.find_first_of("(, ") != npos) refuse(whole, fmt::format("names {}, which is no channel", in_quotes(label)));
  std::vector<std::string> known;
  for (const channel& each : spikes.channels()) {
    if (each.label.ends_with(label) && each.label.find_first_not_of('0') >= each.label.size() - label.size()) {
      known = {each.label};  // the same number with leading zeros
      break;
    }
    known.push_back(each.label);
  }
  const std::string hint =
      known.size() == 1 ? fmt::format("; did you mean {}?", in_quotes(known[0])) : did_you_mean(label, known);
  throw input_error(
      fmt::format("the recording has no channel {}{}", in_quotes(label), hint.empty() ? "; `info` lists them" : hint));
}

}  // namespace

void check_gap(gap_window gap) {
  if (gap.low < -max_time || gap.high < -max_time || gap.low > max_time || gap.high > max_time) {
    throw input_error("a gap window is longer than 73 years");
  }
  if (gap.low < 0 || gap.low >= gap.high) {
    throw input_error(
        fmt::format("the gap window {} ms is not valid: it needs 0 <= low < high, as in 0:5", gap_text(gap)));
  }
}

gap_window parse_gap(std::string_view text, char separator) {
  const std::size_t middle = text.find(separator);
  const auto low = parse_duration(text.substr(0, middle), millisecond);
  const auto high = middle == npos ? std::nullopt : parse_duration(text.substr(middle + 1), millisecond);
  if (!low || !high) {
    throw input_error(
        fmt::format("{0} is not a gap window; write LOW{1}HIGH in milliseconds, as in 0{1}5 or 0.5ms{1}2s",
                    in_quotes(text), separator));
  }
  check_gap({*low, *high});
  return {*low, *high};
}

void check_episode(const episode& sequence, const recording& spikes) {
  if (sequence.channels.size() != sequence.gaps.size() + 1) {
    throw input_error("an episode needs one channel more than it has gap windows");
  }
  if (sequence.channels.size() > episode::max_size) {
    throw input_error(
        fmt::format("an episode has {} channels; the most is {}", sequence.channels.size(), episode::max_size));
  }
  std::ranges::for_each(sequence.gaps, check_gap);
  for (const channel_id id : sequence.channels) {
    if (id >= spikes.channels().size()) throw input_error(fmt::format("the recording has no channel number {}", id));
    if (spikes.channels()[id].well != spikes.channels()[sequence.channels[0]].well) {
      throw input_error("an episode cannot cross wells, which are separate cultures");
    }
  }
}

episode_outline parse_outline(std::string_view text) {
  std::string_view rest = text;
  episode_outline outline{.labels = {take_label(rest, text)}};
  while (!rest.empty()) {
    outline.gaps.push_back(take_gap(rest, text));
    outline.labels.push_back(take_label(rest, text));
  }
  return outline;
}

std::vector<episode> parse_episode(std::string_view text, const recording& spikes) {
  const episode_outline outline = parse_outline(text);
  const auto& [labels, gaps] = outline;
  std::vector<episode> found;
  for (const channel& first : channels_labelled(labels[0], spikes, text)) {
    episode in_well{.gaps = gaps};
    for (const std::string& label : labels) {
      for (const channel& each : channels_labelled(label, spikes, text)) {
        if (each.well == first.well) in_well.channels.push_back(&each - spikes.channels().data());
      }
    }
    if (in_well.channels.size() < labels.size()) continue;
    check_episode(in_well, spikes);
    found.push_back(in_well);
  }
  if (found.empty()) {
    throw input_error(fmt::format("the episode {} crosses wells, which are separate cultures", in_quotes(text)));
  }
  return found;
}

void episode_writer::write(const episode& sequence, std::string& text) {
  text.clear();
  for (std::size_t i = 0; i < sequence.channels.size(); ++i) {
    if (i > 0) {
      std::string& gap = gaps_[sequence.gaps[i - 1]];
      if (gap.empty()) gap = ' ' + gap_text(sequence.gaps[i - 1]) + ' ';
      text += gap;
    }
    std::string& label = labels_[sequence.channels[i]];
    if (label.empty()) label = label_text(spikes_->channels()[sequence.channels[i]].label);
    text += label;
  }
}

std::string to_string(const episode& sequence, const recording& spikes) {
  check_episode(sequence, spikes);
  std::string text;
  for (std::size_t i = 0; i < sequence.channels.size(); ++i) {
    if (i > 0) text += ' ' + gap_text(sequence.gaps[i - 1]) + ' ';
    text += label_text(spikes.channels()[sequence.channels[i]].label);
  }
  return text;
}

}  // namespace spikemine
