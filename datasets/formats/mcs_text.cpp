// The two text exports of Multi Channel Systems. Both have a block of rows for each channel, headed "t".

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/format.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/text_sample.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

struct channel_block {
  std::uint64_t line;
  std::vector<std::string> heading;
  std::string label;
  /// The first cell of each row.
  std::vector<tick> times;
  /// The last cell of each row, under a heading Unit.
  std::vector<std::string> units;

  bool has_units() const { return lower_case(heading.back()) == "unit"; }
};

bool has_title(const source& input, std::string_view title) {
  constexpr std::size_t first_lines = 1000;
  const std::vector<std::string> words = words_of(lower_case(input.head_text().substr(0, first_lines)));
  return !std::ranges::search(words, words_of(title)).empty();
}

/// The blocks in the section called `section`; if that is empty, those before any section.
std::vector<channel_block> read_blocks(source& input, std::string_view section, tick usual_unit, reading& into) {
  const text_sample& sample = input.sample();
  time_parser times{input, into.scale(time_scale::of_unit(usual_unit), unit_origin::format),
                    style_of(sample.rows, 0, sample.separator, into)};
  std::vector<channel_block> blocks;
  bool in_section = section.empty();
  for_each_row(input, sample.separator, 1, [&](std::span<const std::string_view> cells, std::uint64_t line) {
    const std::string first = lower_case(cells[0]);
    if (!section.empty() && cells.back().ends_with(':')) {
      in_section = first.starts_with(section);
    } else if (in_section && first == "t") {
      blocks.push_back({line, {cells.begin(), cells.end()}});
    } else if (in_section && !blocks.empty()) {
      const bool in_heading = blocks.back().times.empty() && std::ranges::none_of(cells, [](std::string_view cell) {
                                return number_in(cell).has_value();
                              });
      if (in_heading) {
        if (unit_in(first)) times.scale = into.scale(time_scale::of_unit(*unit_in(first)));
        return;
      }
      channel_block& block = blocks.back();
      block.times.push_back(times.parse(cells[0], line));
      constexpr std::size_t cells_with_unit = 3;
      if (block.has_units()) block.units.emplace_back(cells.size() >= cells_with_unit ? cells.back() : "");
    }
  });
  return blocks;
}

/// Gives each sorted unit a block of its own, unless all spikes have the same one, as 0 for unsorted.
std::vector<channel_block> split_into_units(std::vector<channel_block> blocks) {
  std::set<std::string_view> units;
  for (const channel_block& block : blocks) units.insert(block.units.begin(), block.units.end());
  if (units.size() < 2) return blocks;
  std::vector<channel_block> trains;
  for (const channel_block& block : blocks) {
    if (block.units.empty()) trains.push_back(block);
    std::map<std::string, std::vector<tick>> times_of_unit;
    for (std::size_t i = 0; i < block.units.size(); ++i) times_of_unit[block.units[i]].push_back(block.times[i]);
    for (auto& [unit, times] : times_of_unit)
      trains.push_back(
          {.label = unit.empty() ? block.label : label_in_group(block.label, unit), .times = std::move(times)});
  }
  return trains;
}

void add_blocks(std::vector<channel_block> blocks, reading& into) {
  into.describe(fmt::format("time in column 1 of {}, channel in their headings", counted(blocks.size(), "block")));
  const auto restarted =
      std::ranges::find_if(blocks, [](const channel_block& block) { return !std::ranges::is_sorted(block.times); });
  if (restarted != blocks.end()) {
    into.warn(
        fmt::format("the times go back in the block at line {}; if the clock starts again with each sweep, the sweeps "
                    "are laid over one another, so export each to a file of its own",
                    restarted->line));
  }
  if (!into.options().pool_units) blocks = split_into_units(std::move(blocks));
  std::vector<std::string> labels(blocks.size());
  std::ranges::transform(blocks, labels.begin(), &channel_block::label);
  const std::vector<channel_id> ids = channels_of_trains(labels, into);
  for (std::size_t i = 0; i < ids.size(); ++i) into.add(std::exchange(blocks[i].times, {}), ids[i]);
}

/// With waveforms exported, each spike is a run of rows one sample apart. The runs are found from the times, as the
/// blank lines between them do not survive every editor. Leaves a time for each, and says whether there were any.
bool reduce_waveforms(channel_block& block, const source& input) {
  constexpr tick longest_sample = 250 * microsecond;
  constexpr std::size_t shortest_waveform = 5;
  constexpr tick pre_trigger = millisecond;
  const std::vector<tick>& rows = block.times;
  std::map<std::size_t, std::size_t> runs_of_length;
  for (std::size_t start = 0, end = 1; end <= rows.size(); ++end) {
    if (end < rows.size() && rows[end] > rows[end - 1] && rows[end] - rows[end - 1] <= longest_sample) continue;
    ++runs_of_length[end - std::exchange(start, end)];
  }
  if (runs_of_length.empty() || runs_of_length.rbegin()->first < shortest_waveform) return false;

  const std::size_t length = runs_of_length.begin()->first;  // a longer run is of waveforms that abut
  if (length < shortest_waveform ||
      std::ranges::any_of(runs_of_length, [&](const auto& runs) { return runs.first % length != 0; })) {
    input.fail(
        block.line,
        "the waveforms in this block differ in length, so the file is damaged or was cut short; export it again");
  }
  std::vector<tick> spikes;
  std::vector<std::string> units;
  for (std::size_t start = 0; start < rows.size(); start += length) {
    spikes.push_back(rows[start] + pre_trigger);
    if (!block.units.empty()) units.push_back(block.units[start]);
  }
  block.times = std::move(spikes);
  block.units = std::move(units);
  return true;
}

void read_data_tool(source& input, reading& into) {
  std::vector<channel_block> blocks = read_blocks(input, "", millisecond, into);
  if (blocks.empty()) input.fail("found no block headed t; export the spike stream from MC_DataTool");
  bool had_waveforms = false;
  for (channel_block& block : blocks) {
    // "t", "Spikes 2 31", "Unit"
    std::vector<std::string> heading = block.heading;
    const bool has_units = block.has_units();
    if (has_units) heading.pop_back();
    if (heading.size() < 2 || (!has_units && !lower_case(heading[1]).starts_with("spike"))) {
      input.fail(block.line, "this block holds voltages and not spikes; export the spike stream from MC_DataTool");
    }
    block.label = heading.back().substr(heading.back().rfind(' ') + 1);
    had_waveforms |= reduce_waveforms(block, input);
  }
  if (had_waveforms)
    into.warn(
        "each spike is placed 1 ms into its waveform, as the file does not give the pre-trigger time; delays do not "
        "depend on it");
  add_blocks(std::move(blocks), into);
}

void read_spike_analyzer(source& input, reading& into) {
  std::vector<channel_block> blocks = read_blocks(input, "instantaneous", second, into);
  if (blocks.empty())
    input.fail("there is no section Instantaneous Parameters, which alone has spike times; export that too");
  for (channel_block& block : blocks) block.label = block.heading.size() > 1 ? block.heading[1] : "";
  add_blocks(std::move(blocks), into);
}

}  // namespace

format mcs_data_tool_format() {
  return {"mcs-datatool", [](source& input) { return has_title(input, "datatool ascii"); }, read_data_tool};
}

format mcs_spike_analyzer_format() {
  return {"mcs-analyzer", [](source& input) { return has_title(input, "spike analyzer ascii export"); },
          read_spike_analyzer};
}

}  // namespace spikemine::datasets
