#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/recording_file.hpp>

#include "core/job.hpp"
#include "datasets/channel_table.hpp"
#include "datasets/segments.hpp"
#include "datasets/source.hpp"
#include "datasets/time_scale.hpp"

namespace spikemine::datasets {

/// Who settled the time unit. Files often break their format's rule, so the times then have to look right.
enum class unit_origin { option, file, format, assumed };

struct opened_file;

/// The options that only some files have a use for.
enum class choice { segment, groups, pool_units };

/// A recording while a reader fills it in. The rules that hold for every format live here: how options override the
/// file, the limits, and which times are too doubtful to pass in silence.
class reading {
 public:
  reading(const source& input, const read_options& options, job& work);
  /// For spikes that are in memory already; messages call them `name`.
  reading(std::string name, const read_options& options, job& work);

  const read_options& options() const { return options_; }
  const std::string& name() const { return name_; }
  job& work() { return work_; }
  /// Says nothing the second time, as when each file of a folder has the same fault.
  void warn(std::string_view message) const;

  /// Opens a further file of the recording.
  source open(const std::filesystem::path& path);

  /// See binary/opened_file.hpp.
  std::shared_ptr<opened_file>& opened() { return opened_; }

  /// Says that the file has a use for an option, which is refused otherwise.
  void use(choice option) { used_.insert(option); }
  bool has_used(choice option) const { return used_.contains(option); }

  /// Says, for `info`, which columns or datasets were taken.
  void describe(std::string columns) { result_.columns = std::move(columns); }
  void set_plate_serial(std::string serial) { result_.plate_serial = std::move(serial); }

  /// Whether an option says what a time of 1 means.
  bool is_scale_chosen() const { return chosen_scale_.has_value(); }
  /// The scale to read times with: the user's, else `stated`, else seconds. A reader calls this or `sample_scale`.
  time_scale scale(std::optional<time_scale> stated, unit_origin origin = unit_origin::file);
  /// For times that are known to be sample numbers. With no rate from the file or the user, throws and says `why`.
  time_scale sample_scale(std::optional<double> hertz, std::string_view why);

  /// The channel of this label and well, which is added if it is new.
  channel_id channel_of(std::string_view label, std::string_view well = {});
  /// The channel of a unit that is numbered within its electrode, labelled ELECTRODE_UNIT. It is the electrode's own if
  /// `unit` is empty or the options pool units.
  channel_id channel_of_unit(std::string_view electrode, std::string_view unit, std::string_view well = {});
  channel& operator[](channel_id id) { return channels_[id]; }
  std::size_t channel_count() const { return channels_.size(); }

  void add(tick time, channel_id id) {
    if (times_.size() == times_.capacity()) make_room(1);
    times_.push_back(time);
    ids_.push_back(id);
  }
  void add(std::span<const tick> train, channel_id id);
  void add(std::vector<tick> times, std::vector<channel_id> ids);
  void add_well(std::string name) { wells_.push_back(std::move(name)); }
  void add_trigger(tick time) { triggers_.push_back(time); }
  recording_notes& notes() { return notes_; }

  /// Says which trial or segment each spike is in, in the order they were added, for --segment to act on.
  void set_segments(segment_labels segments);
  /// Has `finish` look for a clock that starts again, in a format whose trains are stored in order.
  void expect_trains_in_order() { expects_order_ = true; }

  /// Reports that times were stored as float32, which moves late ones.
  void note_single_precision() { single_precision_ = true; }

  recording_file finish() &&;

 private:
  void make_room(std::size_t more);
  void check_choices_were_used() const;
  void check_times(const recording& spikes) const;

  std::string name_;
  const read_options& options_;
  job& work_;
  mutable std::set<std::string> warnings_;
  std::optional<time_scale> chosen_scale_;
  unit_origin origin_ = unit_origin::assumed;
  bool single_precision_ = false;
  bool expects_order_ = false;
  std::set<choice> used_;
  std::set<std::string> opened_paths_;
  std::shared_ptr<opened_file> opened_;
  std::optional<segment_labels> segments_;
  channel_table channels_;
  std::vector<tick> times_;
  std::vector<channel_id> ids_;
  std::vector<std::string> wells_;
  std::vector<tick> triggers_;
  recording_notes notes_;
  recording_file result_;
};

/// What `options` say a time of 1 means, if anything. Throws `input_error` if that is not valid.
std::optional<time_scale> scale_chosen_in(const read_options& options);

/// How a message ends when the time unit is in doubt.
inline constexpr std::string_view unit_advice = "pass --time-unit s|ms|us, or --sample-rate HZ for sample numbers";

}  // namespace spikemine::datasets
