#include "datasets/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/limits.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

/// What is odd about the firing rates, if they are a thousandfold or so from those of neurons.
std::optional<std::string> implausible_rates(const recording& spikes) {
  const double span = in_seconds(spikes.times().back() - spikes.times().front());
  const std::vector<std::size_t> counts = spikes.spike_counts();
  const auto active = std::ranges::count_if(counts, [](std::size_t count) { return count > 0; });
  const auto most = static_cast<double>(std::ranges::max(counts));
  const double mean = static_cast<double>(spikes.size()) / static_cast<double>(active);
  const bool too_slow = span > 600 && (most < 0.05 * span || mean < 0.01 * span);
  const bool too_fast = span > 0 && most >= 100 && most > 2000 * span;
  if (!too_slow && !too_fast) return std::nullopt;
  return fmt::format("as seconds, the times span {:.6g} s and the mean firing rate is {:.2g} Hz", span, mean / span);
}

}  // namespace

std::optional<time_scale> scale_chosen_in(const read_options& options) {
  if (options.time_unit && options.sample_rate) {
    throw input_error("--time-unit and --sample-rate both say what a time of 1 means; pass only one");
  }
  if (options.sample_rate) {
    if (const auto scale = time_scale::of_rate(*options.sample_rate)) return scale;
    throw input_error(fmt::format("--sample-rate is {}, but must be from 0.001 to 1e9 Hz", *options.sample_rate));
  }
  if (!options.time_unit) return std::nullopt;
  const tick unit = *options.time_unit;
  if (unit == second || unit == millisecond || unit == microsecond || unit == 1) return time_scale::of_unit(unit);
  throw input_error("--time-unit must be s, ms, us or ns");
}

reading::reading(std::string name, const read_options& options, job& work)
    : name_(std::move(name)), options_(options), work_(work), chosen_scale_(scale_chosen_in(options)) {
  if (!options.groups.empty() && options.groups != "wells" && options.groups != "together")
    throw input_error(fmt::format("--groups is {}, but must be wells or together", in_quotes(options.groups)));
}

reading::reading(const source& input, const read_options& options, job& work) : reading(input.name(), options, work) {
  if (input.is_folder()) return;
  opened_paths_.insert(input.path());
  result_.files.push_back(input.path());
}

void reading::warn(std::string_view message) const {
  if (warnings_.emplace(message).second) work_.warn(fmt::format("{}: {}", name_, message));
}

source reading::open(const std::filesystem::path& path) {
  work_.check_stop();
  if (opened_paths_.insert(path).second) result_.files.push_back(path);
  return source(path, options_.encoding);
}

time_scale reading::scale(std::optional<time_scale> stated, unit_origin origin) {
  const time_scale taken = chosen_scale_.value_or(stated.value_or(time_scale::of_unit(second)));
  if (stated && taken != *stated && origin == unit_origin::file && result_.time_unit.empty()) {
    warn(
        fmt::format("the file gives its times in {}, but they are read as {}, as asked", stated->name(), taken.name()));
  }
  origin_ = chosen_scale_ ? unit_origin::option : stated ? origin : unit_origin::assumed;
  result_.time_unit = taken.name();
  return taken;
}

time_scale reading::sample_scale(std::optional<double> hertz, std::string_view why) {
  const auto stated = time_scale::of_rate(hertz.value_or(0));
  if (stated || chosen_scale_) return scale(stated);
  throw input_error(fmt::format("{}: times are sample numbers, and {}; pass --sample-rate HZ", name_, why));
}

channel_id reading::channel_of(std::string_view label, std::string_view well) {
  const std::size_t known = channels_.size();
  const channel_id id = channels_.id_of(label, well);
  if (id < known) return id;
  if (id == recording::max_channels)
    throw limit_error(
        fmt::format("{}: more than {} channels; check --columns", name_, with_commas(recording::max_channels)));
  if (has_binary_characters(label) || has_binary_characters(well)) {
    throw input_error(
        fmt::format("{}: the channel {} has control characters in it, so the file is damaged; copy it again", name_,
                    in_quotes(label)));
  }
  return id;
}

channel_id reading::channel_of_unit(std::string_view electrode, std::string_view unit, std::string_view well) {
  if (unit.empty() || options_.pool_units) return channel_of(electrode, well);
  return channel_of(label_in_group(electrode, unit), well);
}

void reading::make_room(std::size_t more) {
  const std::size_t needed = times_.size() + more;
  if (needed <= times_.capacity()) return;
  check_spike_count(name_, needed, times_.size());
  // Room that is never written costs no memory, and moving to a larger array costs time.
  const std::size_t room = std::clamp<std::size_t>(2 * needed, 1 << 18, recording::max_spikes);
  times_.reserve(room);
  ids_.reserve(room);
}

void reading::add(std::span<const tick> train, channel_id id) {
  work_.check_stop();
  make_room(train.size());
  times_.insert(times_.end(), train.begin(), train.end());
  ids_.resize(times_.size(), id);
}

void reading::add(std::vector<tick> times, std::vector<channel_id> ids) {
  work_.check_stop();
  if (times_.empty()) {
    times_ = std::move(times);
    ids_ = std::move(ids);
    return;
  }
  make_room(times.size());
  times_.insert(times_.end(), times.begin(), times.end());
  ids_.insert(ids_.end(), ids.begin(), ids.end());
}

void reading::check_times(const recording& spikes) const {
  const auto times = spikes.times();
  if (times.empty()) return;
  if (origin_ == unit_origin::assumed || (origin_ == unit_origin::format && result_.time_unit == "s")) {
    const bool whole = std::ranges::all_of(times, [](tick time) { return time % second == 0; });
    const auto oddity = implausible_rates(spikes);
    if (whole && origin_ == unit_origin::assumed) {
      throw input_error(
          fmt::format("{}: the times are whole numbers, and the file gives no unit; {}", name_, unit_advice));
    }
    if (whole && oddity) {
      throw input_error(fmt::format("{}: the times should be seconds but are whole numbers, and {}; {}", name_, *oddity,
                                    unit_advice));
    }
    if (oddity) warn(fmt::format("{}, which is implausible; {}", *oddity, unit_advice));
  }
  if (single_precision_) {
    const double furthest = in_seconds(std::max(-times.front(), times.back()));
    warn(
        fmt::format("times are stored as float32, which may have moved late spikes by up to {:.2g} ms and so changed "
                    "counts; save them as float64 or as sample numbers",
                    furthest * 0x1p-24 * 1000));
  }
}

void reading::set_segments(segment_labels segments) {
  use(choice::segment);
  segments_ = std::move(segments);
}

void reading::check_choices_were_used() const {
  if (!options_.segment.empty() && !has_used(choice::segment)) {
    throw input_error(fmt::format(
        "{}: --segment is for binary files with trials or segments, and none were found; leave it out, or for a table "
        "pass --columns well=trial",
        name_));
  }
  if (!options_.groups.empty() && !has_used(choice::groups)) {
    throw input_error(fmt::format(
        "{}: --groups is for binary files with groups of trains, and none were found; leave it out, or for a table "
        "pass --columns well=COLUMN",
        name_));
  }
}

recording_file reading::finish() && {
  opened_.reset();
  unsorted_spikes all{std::move(channels_).release(), std::move(times_), std::move(ids_), std::move(wells_),
                      std::move(notes_)};
  if (expects_order_ && !has_used(choice::segment)) segments_ = find_restarts(all, *this);
  if (segments_) apply_segments(*segments_, all, *this);
  check_choices_were_used();
  result_.spikes = recording(std::move(all.channels), std::move(all.times), std::move(all.ids), std::move(all.wells),
                             std::move(triggers_), std::move(all.notes));
  check_times(result_.spikes);
  if (result_.time_unit.empty()) scale(std::nullopt);
  constexpr std::array origins{"option", "file", "format", "assumed"};
  result_.time_unit_from = origins.at(static_cast<std::size_t>(origin_));
  return std::move(result_);
}

}  // namespace spikemine::datasets
