// The NEST simulator's spike files: a neuron, then a time in milliseconds. Version 3 adds comments and a header.
// Each thread writes a file of its own, so a folder of them is one recording.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "datasets/format.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/table_rows.hpp"
#include "datasets/text/text_sample.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;

bool is_header(const sample_row& row) {
  const std::string time = lower_case(row.cell(1));
  return lower_case(row.cell(0)) == "sender" && (time == "time_ms" || time == "time_step");
}

bool is_nest_file(const source& file) {
  return (file.is_text() && lower_case(file.plain_name().extension().string()) == ".gdf") ||
         std::ranges::any_of(file.sample().rows, is_header);
}

bool recognises(source& input) {
  return is_nest_file(input) || std::ranges::any_of(input.files(), [&](const fs::path& path) {
           const std::string name = lower_case(path.filename().string());
           return (name.find(".gdf") != std::string::npos || name.find(".dat") != std::string::npos) &&
                  is_nest_file(source(path, input.encoding()));
         });
}

/// "spikes-12502" for "spikes-12502-03.dat", whose last number is the thread's; the whole name if it has none.
std::string recorder_of(const fs::path& path) {
  const std::string name = path.filename().string();
  const std::size_t dash = name.rfind('-');
  const bool has_thread =
      dash != std::string::npos && is_digits(name.substr(dash + 1, name.find('.', dash) - dash - 1));
  return has_thread ? name.substr(0, dash) : name;
}

/// The heading of what a meter recorded, such as V_m; empty in a file of spikes.
std::string_view metered_in(const source& file) {
  const std::vector<sample_row>& rows = file.sample().rows;
  const auto header = std::ranges::find_if(rows, is_header);
  if (header == rows.end()) return {};
  const std::size_t next_column = lower_case(header->cell(1)) == "time_step" ? 3 : 2;
  return rows.back().number(next_column) ? header->cell(next_column) : std::string_view();
}

/// A spike lies `time_offset` milliseconds before the end of its step.
void read_steps(source& input, const sample_row& header, reading& into) {
  into.describe("time in time_step and time_offset, channel in sender");
  const time_parser steps{
      input, into.sample_scale(std::nullopt, "NEST does not record its step (the usual 0.1 ms is 10000 Hz)")};
  const time_parser offsets{input, time_scale::of_unit(millisecond),
                            style_of(input.sample().rows, 2, input.sample().separator, into)};
  for_each_row(input, input.sample().separator, header.line + 1,
               [&](std::span<const std::string_view> cells, std::uint64_t line) {
                 if (cells[0].empty()) input.fail(line, "the sender is missing; correct the row");
                 const tick offset = header.cells.size() > 2 ? offsets.parse(cell_at(cells, 2), line) : 0;
                 into.add(steps.parse(cell_at(cells, 1), line) - offset, into.channel_of(cells[0]));
               });
}

void read_one(source& input, reading& into) {
  const std::vector<sample_row>& rows = input.sample().rows;
  const auto header = std::ranges::find_if(rows, is_header);
  const bool has_header = header != rows.end();
  const bool in_steps = has_header && lower_case(header->cell(1)) == "time_step";
  const bool is_chosen = !into.options().columns.empty();
  if (!is_chosen && !metered_in(input).empty()) {
    input.fail(
        header->line,
        fmt::format("the column {} shows that these are a meter's samples; record with a spike_recorder, or pass "
                    "--columns channel,time if they are spikes",
                    in_quotes(metered_in(input))));
  }
  if (in_steps) return read_steps(input, *header, into);

  const table_layout layout =
      find_layout(input, is_chosen ? into.options().columns : std::vector<std::string>{"channel", "time"}, into);
  if (layout.width > 2 && !is_chosen && layout.names.empty()) {
    input.fail(layout.first_line,
               "there are more columns than a neuron and a time; name them, as in --columns channel,time,-");
  }
  into.describe(layout.description());
  const std::string stated = layout.stated_unit(input, into, millisecond);
  read_rows(input, layout,
            stated.empty() ? into.scale(time_scale::of_unit(millisecond), unit_origin::format)
                           : scale_for(stated, std::nullopt, input, into),
            into);
}

void read_folder(source& folder, reading& into) {
  std::set<std::string> recorders;
  std::vector<std::string> left_out;
  for (const fs::path& path : folder.files()) {
    source file = into.open(path);
    if (is_nest_file(file) && metered_in(file).empty()) {
      recorders.insert(recorder_of(path));
      read_one(file, into);
    } else {
      left_out.push_back(path.filename());
    }
  }
  if (recorders.empty()) folder.fail("found no file of a NEST spike recorder; record with a spike_recorder");
  if (!left_out.empty()) into.warn("left out, as they are not a spike recorder's files: " + some_of(left_out));
  if (recorders.size() == 1) return;
  into.warn(fmt::format("the files of {} are read as one simulation; if they are not, put each in its own folder",
                        some_of(std::vector(recorders.begin(), recorders.end()))));
}

void warn_of_other_threads(const fs::path& path, const reading& into) {
  std::error_code failure;
  for (fs::directory_iterator entry(fs::absolute(path, failure).parent_path(), failure);
       entry != fs::directory_iterator(); entry.increment(failure)) {
    const fs::path& other = entry->path();
    if (other.filename() == path.filename() || other.extension() != path.extension() ||
        recorder_of(other) != recorder_of(path)) {
      continue;
    }
    return into.warn("other threads' files lie beside this one, which has only some of the neurons; name their folder");
  }
}

void read(source& input, reading& into) {
  if (input.is_folder()) return read_folder(input, into);
  read_one(input, into);
  warn_of_other_threads(input.path(), into);
}

}  // namespace

format nest_format() { return {.name = "nest", .recognises = recognises, .read = read, .takes_columns = true}; }

}  // namespace spikemine::datasets
