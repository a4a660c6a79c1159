// CellExplorer's MATLAB files: the struct spikes, or cell_metrics with that within it.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "datasets/binary/contents.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"

namespace spikemine::datasets {
namespace {

/// The cell of trains, and the fields that have a value for each.
class unit_table {
 public:
  explicit unit_table(std::vector<variable>& variables)
      : variables_(variables), trains_(variable_called("cell_metrics.spikes.times", variables)) {
    if (trains_ != nullptr) return;
    prefix_ = "spikes.";
    trains_ = field("times");
  }

  variable* trains() const { return trains_; }
  variable* field(const std::string& name) const { return variable_called(prefix_ + name, variables_); }

  /// Each is empty unless the field has a value for each train.
  std::vector<std::string> labels(const std::string& name) const {
    return has_column(name) ? field(name)->labels() : std::vector<std::string>();
  }
  std::vector<double> numbers(const std::string& name) const {
    return has_column(name) && !field(name)->is_list ? as_reals(field(name)->arrays[0].numbers) : std::vector<double>();
  }

 private:
  bool has_column(const std::string& name) const {
    return field(name) != nullptr && field(name)->length() == trains_->length();
  }

  std::vector<variable>& variables_;
  variable* trains_;
  std::string prefix_ = "cell_metrics.";
};

bool has_layout(source& input, reading& into) {
  const unit_table units(variables_of(input, into));
  if (units.trains() == nullptr || !units.trains()->is_list || units.field("UID") == nullptr) return false;
  const std::vector<std::string>& asked = into.options().variables;
  return asked.empty() || asked == std::vector{units.trains()->name};
}

void read_positions(const unit_table& units, std::span<const channel_id> ids, reading& into) {
  const std::vector<double> x = units.numbers("trilat_x");
  const std::vector<double> y = units.numbers("trilat_y");
  for (std::size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
    if (std::isfinite(x[i] + y[i])) into[ids[i]].position = {x[i], y[i]};
  }
}

/// A tag lists the places of its units, from 1. The worse of two counts.
void read_tags(const unit_table& units, std::span<const channel_id> ids, reading& into) {
  for (const std::string tag : {"Good", "Mua", "Bad", "Noise"}) {
    const variable* tagged = units.field("tags." + tag);
    if (tagged == nullptr) continue;
    for (const double place : as_reals(tagged->arrays[0].numbers)) {
      if (place >= 1 && place <= static_cast<double>(ids.size()))
        into[ids[static_cast<std::size_t>(place) - 1]].quality = lower_case(tag);
    }
  }
}

/// The times of stimulation, which CellExplorer left out of its own measures: a column of starts and one of ends.
void read_excluded_times(const unit_table& units, reading& into) {
  const variable* excluded = units.field("general.excludeIntervals");
  if (excluded == nullptr || excluded->arrays[0].shape.size() != 2 || excluded->arrays[0].shape[1] != 2) return;
  const std::vector<double> times = as_reals(excluded->arrays[0].numbers);
  const std::size_t rows = times.size() / 2;
  add_invalid_times(std::span(times).first(rows), std::span(times).last(rows), excluded->name, into);
}

void read(source& input, reading& into) {
  const unit_table units(variables_of(input, into));
  if (!has_layout(input, into))
    input.fail(
        "found neither spikes.times nor cell_metrics.spikes.times with UID; leave out --input-format and --variable");
  variable& trains = *units.trains();
  check_is_list_of_trains(trains, input);
  const std::vector<std::string> names = units.labels("UID");
  if (names.empty())
    input.fail(fmt::format("UID does not number each of the {}; save it again", counted(trains.length(), "train")));
  into.describe(fmt::format("trains in {}, channels in UID", trains.name));
  std::vector<std::string> shanks = units.labels("electrodeGroup");
  if (shanks.empty()) shanks = units.labels("shankID");
  const std::vector<channel_id> ids =
      channels_of_trains(names, into, wells_of_groups(shanks, "shankID", usual_groups::one_culture, into));
  read_positions(units, ids, into);
  read_tags(units, ids, into);
  read_excluded_times(units, into);
  const std::vector<std::string> sessions = units.labels("batchIDs");
  if (std::ranges::adjacent_find(sessions, std::not_equal_to()) != sessions.end())
    input.fail("batchIDs says that these units come from several sessions; read each session's own file");
  const time_scale scale = into.scale(time_scale::of_unit(second), unit_origin::format);
  for (std::size_t i = 0; i < ids.size(); ++i)
    into.add(as_times(std::move(trains.arrays[i].numbers), scale, "the train " + in_quotes(names[i]), input, into),
             ids[i]);
}

}  // namespace

format cell_explorer_format() {
  return {
      .name = "cellexplorer", .recognises = is_matlab, .read = read, .takes_variables = true, .has_layout = has_layout};
}

}  // namespace spikemine::datasets
