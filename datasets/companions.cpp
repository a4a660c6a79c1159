#include "datasets/companions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/plate.hpp"
#include "datasets/reading.hpp"
#include "datasets/text/train_file.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

bool has_cell_starting(std::span<const std::string> cells, std::string_view start) {
  return std::ranges::any_of(cells, [&](const std::string& cell) { return lower_case(cell).starts_with(start); });
}

/// Empty for a spike list, and for what is not Axion's.
std::string_view axion_export_in(const source& input) {
  const std::vector<sample_row>& rows = input.sample().rows;
  const auto names_electrode = [](const std::string& cell) { return !well_of_electrode(cell).empty(); };
  bool has_settings = false;
  for (const sample_row& row : rows) {
    has_settings |= has_cell_starting(row.cells, "investigator");
    if (has_cell_starting(row.cells, "size (spikes)"))
      return "an Axion burst list, whose rows are bursts and not spikes";
    if (has_cell_starting(row.cells, "interval start") &&
        (has_settings || std::ranges::any_of(row.cells, names_electrode)))
      return "Axion's spike counts, which give the number of spikes in each interval and not their times";
    if (has_cell_starting(row.cells, "well averages") || has_cell_starting(row.cells, "treatment averages"))
      return "Axion's neural metrics, which sum up each well and have no spike times";
  }
  // These have the columns of a spike list, or none that is known.
  const std::string name = lower_case(input.plain_name().stem().string());
  const bool lists_others = name.ends_with("lfp_event_list") || name.ends_with("beat_list") ||
                            name.ends_with("environmental_data") || name.ends_with("neuralmetrics");
  return has_settings && lists_others ? "an Axion export of something other than spikes, as its name says" : "";
}

}  // namespace

std::string other_export::refusal() const { return fmt::format("this is {}; {}", what, remedy); }

std::optional<other_export> other_axion_export(const source& input) {
  const std::string_view what = axion_export_in(input);
  if (what.empty()) return std::nullopt;
  return other_export{what, "export the spike list (_spike_list.csv) from AxIS, or open the .spk file"};
}

bool is_multiwell_header(std::span<const std::string> names) {
  const auto has = [&](std::string_view name) { return std::ranges::count(names, name, lower_case) > 0; };
  return has("well id") && has("well label") && (has("channel label") || has("compound id") || has("dose label"));
}

std::optional<other_export> other_multiwell_export(const source& input) {
  constexpr std::string_view remedy = "export the spikes from Multiwell-Analyzer, which have a column Timestamp";
  const std::vector<sample_row>& rows = input.sample().rows;
  const auto header = std::ranges::find_if(rows, is_multiwell_header, &sample_row::cells);
  if (header == rows.end()) return std::nullopt;
  if (has_cell_starting(header->cells, "start timestamp"))
    return other_export{"an MCS Multiwell burst export, whose rows are bursts and not spikes", remedy};
  if (names_time_and_channel(header->cells)) return std::nullopt;
  return other_export{"an MCS Multiwell export with no time and channel for each spike", remedy};
}

std::optional<std::string> holds_no_spikes(const std::string& path, const std::string& encoding) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  try {
    const source input(path, encoding);
    if (const auto other = other_axion_export(input)) return std::string(other->what);
    if (const auto other = other_multiwell_export(input)) return std::string(other->what);
    if (is_lone_train(input)) return "a list of times with no channels, such as those of stimuli";
    return std::nullopt;
  } catch (const error&) {
    return std::nullopt;  // it will say why when it is read
  }
}

void warn_of_stimuli(std::span<const std::string> names, const reading& into) {
  std::vector<std::string> stimuli;
  std::ranges::copy_if(names, std::back_inserter(stimuli), names_stimuli);
  if (stimuli.empty()) return;
  into.warn(fmt::format("read as spikes, although named like stimuli: {}; --exclude-channels leaves a channel out",
                        some_of(stimuli)));
}

}  // namespace spikemine::datasets
