// Multi Channel Systems' HDF5. Spikes are in a time stamp stream, or beside their waveforms in a segment stream.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

bool has_layout(source& input, reading& into) { return hdf5_of(input, into).has("/Data/Recording_0"); }

/// A file that has both kinds lists its spikes twice, so segments count only where there are no time stamps.
std::vector<std::string> spike_streams(const hdf5_file& file) {
  std::vector<std::string> found;
  for (const std::string& recording : file.children("/Data")) {
    std::vector<std::string> streams = file.children(recording + "/TimeStampStream");
    if (streams.empty()) streams = file.children(recording + "/SegmentStream");
    for (const std::string& stream : streams) {
      const std::string kind = file.text_attribute(stream, "DataSubType");
      if (kind.empty() || kind.ends_with("Spike")) found.push_back(stream);
    }
  }
  return found;
}

/// "Recording_0" for "/Data/Recording_0/SegmentStream/Stream_0".
std::string recording_of(const std::string& stream) {
  const std::size_t start = stream.find('/', 1) + 1;
  return as_utf8(stream.substr(start, stream.find('/', start) - start));
}

/// At most one of each recording.
std::vector<std::string> chosen_streams(const hdf5_file& file, const source& input, reading& into) {
  const std::vector<std::string> all = spike_streams(file);
  if (all.empty()) input.fail("this MCS file has no stream of spikes; detect spikes before exporting it");
  const std::vector<std::string>& asked = into.options().variables;
  std::vector<std::string> streams = all;
  if (!asked.empty()) std::erase_if(streams, [&](const std::string& each) { return asked != std::vector{each}; });
  std::vector<std::string> recordings(streams.size());
  std::ranges::transform(streams, recordings.begin(), recording_of);
  recordings.erase(std::unique(recordings.begin(), recordings.end()), recordings.end());
  if (!into.options().segment.empty() && !streams.empty()) {
    const std::vector<std::size_t> chosen = chosen_segments(recordings, "recording", into);
    if (chosen.size() == 1)
      std::erase_if(streams, [&](const std::string& each) { return recording_of(each) != recordings[chosen[0]]; });
    if (streams.size() == chosen.size()) return streams;
  }
  if (streams.size() == 1) return streams;
  input.fail(fmt::format("choose one stream of spikes with --variable: {}{}", some_of(all),
                         recordings.size() == all.size() ? "; or pass --segment apart for a well each" : ""));
}

/// One channel of a stream. Its times are in units of ten to the power `exponent` seconds.
struct entity {
  std::string dataset;
  std::string label;
  double exponent = -6;
  /// The well, on a plate.
  std::string group;
};

/// Empty texts if the table has no groups.
std::vector<std::string> groups_in(const hdf5_file& file, const std::string& table) {
  if (file.has_field(table, "GroupID")) return file.texts(table, "GroupID");
  return std::vector<std::string>(element_count(file.shape(table)));
}

std::vector<entity> time_stamp_entities(const hdf5_file& file, const std::string& stream) {
  const std::string table = stream + "/InfoTimeStamp";
  const std::vector<std::string> ids = file.texts(table, "TimeStampEntityID");
  const std::vector<std::string> sources = file.texts(table, "SourceChannelLabels");
  const std::vector<std::string> labels = file.texts(table, "Label");
  const std::vector<double> exponents = as_reals(file.numbers(table, "Exponent"));
  const std::vector<std::string> groups = groups_in(file, table);
  std::vector<entity> entities;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const std::string& label = !sources[row].empty() ? sources[row] : !labels[row].empty() ? labels[row] : ids[row];
    entities.push_back({stream + "/TimeStampEntity_" + ids[row], label, exponents[row], groups[row]});
  }
  return entities;
}

std::vector<entity> segment_entities(const hdf5_file& file, const std::string& stream) {
  const std::vector<std::string> ids = file.texts(stream + "/InfoSegment", "SegmentID");
  const std::vector<std::string> sources = file.texts(stream + "/InfoSegment", "SourceChannelIDs");
  const std::vector<std::string> channel_ids = file.texts(stream + "/SourceInfoChannel", "ChannelID");
  const std::vector<std::string> labels = file.texts(stream + "/SourceInfoChannel", "Label");
  const std::vector<std::string> groups = groups_in(file, stream + "/InfoSegment");
  const std::vector<std::string> channel_groups = groups_in(file, stream + "/SourceInfoChannel");
  std::vector<entity> entities;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const std::size_t channel = std::ranges::find(channel_ids, sources[row]) - channel_ids.begin();
    const bool is_known = channel < labels.size();
    entities.push_back({.dataset = stream + "/SegmentData_ts_" + ids[row],
                        .label = is_known ? labels[channel] : sources[row],
                        .group = is_known && !channel_groups[channel].empty() ? channel_groups[channel] : groups[row]});
  }
  return entities;
}

/// `segment` is empty unless recordings are kept apart.
void read_stream(const hdf5_file& file, const std::string& stream, const std::string& segment, const source& input,
                 reading& into) {
  const std::vector<entity> entities =
      file.has(stream + "/InfoTimeStamp") ? time_stamp_entities(file, stream) : segment_entities(file, stream);
  std::vector<std::string> labels(entities.size());
  std::ranges::transform(entities, labels.begin(), &entity::label);
  std::vector<std::string> wells(entities.size());
  std::ranges::transform(entities, wells.begin(), &entity::group);
  wells = wells_of_groups(std::move(wells), "GroupID", usual_groups::wells, into);
  if (!segment.empty()) {
    wells.resize(entities.size());
    for (std::string& well : wells) well = well_in_segment(well, segment);
  }
  const std::vector<channel_id> ids = channels_of_trains(labels, into, wells);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const entity& each = entities[i];
    if (!file.has(each.dataset)) continue;  // a silent channel
    const bool is_usable = each.exponent >= -9 && each.exponent <= 0 && each.exponent == std::floor(each.exponent);
    if (!is_usable)
      input.fail(fmt::format("{} has the Exponent {}, where -9 to 0 was expected; export the file again",
                             printable(each.dataset), each.exponent));
    const time_scale scale = into.scale(time_scale::of_unit(std::llround(std::pow(10, 9 + each.exponent))));
    into.add(as_times(file.numbers(each.dataset), scale, printable(each.dataset), input, into), ids[i]);
  }
}

void read(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  const std::vector<std::string> streams = chosen_streams(file, input, into);
  into.describe(fmt::format("times and channels in {}{}", streams[0],
                            streams.size() > 1 ? " and those of later recordings" : ""));
  for (const std::string& stream : streams)
    read_stream(file, stream, streams.size() > 1 ? recording_of(stream) : "", input, into);
}

}  // namespace

format mcs_hdf5_format() {
  return {.name = "mcs-hdf5", .recognises = is_hdf5, .read = read, .takes_variables = true, .has_layout = has_layout};
}

}  // namespace spikemine::datasets
