#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/time.hpp>

namespace spikemine::datasets {

/// The words and numbers of a name, in lower case: "SpikeTime (ms)" and "spiketimems" have spike, time and ms.
std::vector<std::string> words_of(std::string_view name);

/// Whether `word` is in a `list` of words, each between spaces.
bool is_among(std::string_view word, std::string_view list);

/// Whether one of the words of `name` is in such a list.
bool has_word_among(std::string_view name, std::string_view list);

/// What a column or a variable holds.
enum class role {
  none,
  time,
  channel,
  /// A sorted unit, which is numbered within its channel, or stands in for the channel if there is none.
  unit,
  well,
  x,
  y,
  quality,
  // Columns that `convert` writes for what is not a spike.
  not_spike,
  invalid_until,
  map_key,
  map_value,
  /// A tetrode, shank or probe, within which units are numbered.
  group,
  /// A trial, session or animal, whose spikes may not belong with those of the next.
  part,
  /// An amplitude, a waveform or a position: numbers that are neither times nor channels.
  measure,
};

/// The role that a name such as "Time (s)", "electrode" or "cluster_id" announces.
role role_named(std::string_view name);

/// Whether these are the headings of a table of spikes.
bool names_time_and_channel(std::span<const std::string> names);

/// Whether a file or column is called like the times of outside events: "stim_times", "Trigger 1".
bool names_stimuli(std::string_view name);

/// Whether the first cell of a row says that it sums up the others, as "Total" does.
bool names_total(std::string_view cell);

/// Whether a name has a role but may mean something else: "id" may number the rows, and "sample" the tissue.
bool is_vague(std::string_view name);

/// Whether pandas or R would head a row index so: "", "Unnamed: 0", "index".
bool names_row_index(std::string_view name);

bool is_time_word(std::string_view word);
/// "sample", "frames".
bool is_sample_word(std::string_view word);
/// Whether a word that follows one of a heading belongs to it, as in "Channel number" or "Time stamp".
bool continues_heading(std::string_view word);

/// The unit in a name such as "Time (ms)" or "TS_ms".
std::optional<tick> unit_in(std::string_view name);

}  // namespace spikemine::datasets
