#pragma once

#include <optional>
#include <string>
#include <vector>

#include <spikemine/recording.hpp>

namespace spikemine {

/// What to keep of a recording. An empty list keeps everything; a name that the recording lacks is an error.
struct selection {
  std::vector<std::string> channels;
  std::vector<std::string> exclude_channels;
  std::vector<std::string> wells;
  /// Values of `channel::quality`, such as "good".
  std::vector<std::string> units;
  /// Spikes with from <= time < to are kept, at the times they had.
  std::optional<tick> from;
  std::optional<tick> to;

  bool operator==(const selection&) const = default;
};

/// The part of `spikes` that `keep` asks for. A channel or well that is kept stays even if no spike of it does.
recording select(const recording& spikes, const selection& keep);

/// What a file does not say about itself. Most files need none of it.
struct read_options {
  /// Empty: recognised from the content and, where that cannot tell, the name.
  std::string format;
  /// For delimited text. Either each column's role in order ("time", "channel", "well", or "-" for none), or
  /// "role=column" with the column's name or its number from 1.
  std::vector<std::string> columns;
  /// For MATLAB and NumPy files: the variable of spike trains, or that of times and that of channels; a name may have
  /// wildcards. For MCS HDF5, the stream; for NWB, the table; for SONATA, the populations.
  std::vector<std::string> variables;
  /// What a time of 1 means: `second`, `millisecond`, `microsecond` or 1. Overrides the file.
  std::optional<tick> time_unit;
  /// In place of `time_unit`: times are sample numbers at this rate in Hz. Overrides the file.
  std::optional<double> sample_rate;
  selection keep;
  /// For text, by a name that iconv knows, such as "shift_jis". Empty: UTF-8, UTF-16 or Latin-1.
  std::string encoding;
  /// Whether the sorted units of an electrode stay one train. Otherwise each is a channel, labelled CHANNEL_UNIT.
  bool pool_units = false;
  /// For a file whose clock starts again with each trial, segment or recording: the name of the one to read, or "apart"
  /// to make a well of each. For a MATLAB cell of units by trials, "rows" or "columns" says which are kept apart.
  std::string segment;
  /// For a file that puts its trains in groups, such as shanks or populations: "wells" makes a well of each, and
  /// "together" one culture of all. Empty: as is usual for the format.
  std::string groups;
};

/// A recording, and how its file was understood.
struct recording_file {
  recording spikes;
  std::string format;
  /// For a person: the columns, datasets or variables that were taken.
  std::string columns;
  /// "s", "ms", "us", "ns" or "samples at 30000 Hz".
  std::string time_unit;
  /// Who said so: "file", "format", "option", or "assumed".
  std::string time_unit_from;
  /// Every file that was read.
  std::vector<std::string> files;
  /// The serial number of the plate, if the file states it.
  std::string plate_serial;
};

}  // namespace spikemine
