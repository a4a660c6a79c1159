#include "cli/recording_input.hpp"

#include <fmt/core.h>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>

#include "core/text.hpp"
#include "datasets/csv_writer.hpp"
#include "datasets/format.hpp"
#include "datasets/text/cells.hpp"

namespace spikemine::cli {
namespace {

/// Every item of an option that may be repeated and takes a list, as in --channels 'A,B,"C,1"'.
std::vector<std::string> items_of(const arguments& args, const std::string& name) {
  std::vector<std::string> items;
  datasets::cell_splitter splitter(',');
  for (const std::string& list : args.all(name)) {
    const auto cells = splitter.split(list);
    if (cells.empty()) throw input_error(fmt::format("--{} is empty; give it a name, or leave it out", name));
    items.insert(items.end(), cells.begin(), cells.end());
  }
  return items;
}

}  // namespace

read_options read_options_in(const arguments& args) {
  return {.format = args.text("input-format").value_or(""),
          .columns = items_of(args, "columns"),
          .variables = items_of(args, "variable"),
          .time_unit = datasets::unit_named(args.text("time-unit").value_or("")),
          .sample_rate = args.real("sample-rate"),
          .keep = {.channels = items_of(args, "channels"),
                   .exclude_channels = items_of(args, "exclude-channels"),
                   .wells = items_of(args, "well"),
                   .units = items_of(args, "units"),
                   .from = args.duration("from", second),
                   .to = args.duration("to", second)},
          .encoding = args.text("encoding").value_or(""),
          .pool_units = args.given("pool-units"),
          .segment = args.text("segment").value_or(""),
          .groups = args.text("groups").value_or("")};
}

option_list input_options() {
  std::string formats;
  for (const datasets::format& each : datasets::all_formats())
    formats += fmt::format("{}{}", formats.empty() ? "" : ", ", each.name);
  return {{"input-format", "NAME", formats + " (default: recognised)"},
          {"columns", "LIST",
           "a table's columns in order, as channel,-,time; or by name, as time=t0,channel=cell,well=dish"},
          {"variable", "LIST",
           "in a MATLAB or .npz file: the spike trains, or the times and the channels; in HDF5: the stream or table"},
          {"time-unit", "s|ms|us|ns", "the unit of the file's times"},
          {"sample-rate", "HZ", "the file's times are sample numbers at this rate"},
          {"encoding", "NAME", "of text files, such as shift_jis or cp1251 (default: UTF-8, UTF-16 or Latin-1)"},
          {"pool-units", "", "keep the sorted units of an electrode as one train"},
          {"segment", "NAME", "where the clock starts again: the trial or recording to read, or apart for a well each"},
          {"groups", "wells|together", "whether a file's electrode groups or populations are separate cultures"},
          {.name = "channels", .value = "LIST", .help = "keep only these channels", .repeatable = true},
          {.name = "exclude-channels", .value = "LIST", .help = "leave these channels out", .repeatable = true},
          {.name = "well", .value = "LIST", .help = "keep only these wells", .repeatable = true},
          {.name = "units",
           .value = "LIST",
           .help = "keep only the sorted units labelled so, as good or good,mua",
           .repeatable = true},
          {"from", "TIME", "leave out spikes before this time, such as 90 (seconds) or 10min"},
          {"to", "TIME", "leave out spikes from this time on"}};
}

recording_file read_input_file(invocation& call, const std::string& path) {
  recording_file file = read_recording(path, read_options_in(call.args()), call.where());
  for (const std::string& each : file.files) call.protect(each);
  call.read_done();
  return file;
}

recording read_input(invocation& call, const std::string& path) { return read_input_file(call, path).spikes; }

void write_output(invocation& call, const recording& spikes) {
  const std::string path = call.args().text("output").value_or("-");
  for (const char* ending : {".gz", ".bz2", ".json", ".h5", ".nwb", ".mat", ".npz", ".nex", ".xlsx"}) {
    if (!lower_case(path).ends_with(ending)) continue;
    throw input_error(fmt::format("a recording is written as plain CSV, not as {}; name the file .csv", ending));
  }
  datasets::write_csv(spikes, call.out());
}

}  // namespace spikemine::cli
