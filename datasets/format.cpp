#include "datasets/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/guessed_text.hpp"

namespace spikemine::datasets {

// Each is defined in formats/.
format phy_format(), alf_format(), spikeinterface_format(), klusters_format(), nwb_format(), mcs_hdf5_format(),
    eglen_format(), sonata_format(), maxwell_format(), three_brain_format(), mea_nap_format(), cell_explorer_format(),
    spikeinterface_npz_format(), matlab_hdf5_format(), matlab_format(), numpy_format(), nex_format(), nex5_format(),
    axion_spk_format();
format mcs_multiwell_format(), axion_format(), mcs_data_tool_format(), mcs_spike_analyzer_format(), nest_format(),
    column_per_unit_format(), file_per_unit_format(), delimited_format();

std::span<const format> all_formats() {
  static const std::array formats{
      phy_format(),
      alf_format(),
      spikeinterface_format(),
      klusters_format(),
      nwb_format(),
      mcs_hdf5_format(),
      eglen_format(),
      sonata_format(),
      maxwell_format(),
      three_brain_format(),
      mea_nap_format(),
      cell_explorer_format(),
      spikeinterface_npz_format(),
      matlab_hdf5_format(),
      matlab_format(),
      numpy_format(),
      nex_format(),
      nex5_format(),
      axion_spk_format(),
      mcs_multiwell_format(),
      axion_format(),
      mcs_data_tool_format(),
      mcs_spike_analyzer_format(),
      nest_format(),
      column_per_unit_format(),
      file_per_unit_format(),
      delimited_format(),
  };
  return formats;
}

namespace {

/// Says what a file that no reader recognises is, and what to do about it.
std::string_view why_unreadable(source& input) {
  const std::string_view head = input.head();
  if (input.is_folder())
    return "this folder holds no output of Phy, Kilosort, SpikeInterface, ALF or Klusters, and no files of times; name "
           "a file in it";
  if (is_hdf5(input)) {
    return "this HDF5 file has neither Eglen's /spikes, NWB's /units nor the spikes of MCS, MaxWell, 3Brain or SONATA; "
           "export its spikes "
           "as CSV";
  }
  const bool is_zip = head.starts_with("PK\3\4");
  const bool is_workbook =
      head.find("xl/") != std::string_view::npos || head.find("spreadsheet") != std::string_view::npos;
  if ((is_zip && is_workbook) || head.starts_with("\xd0\xcf\x11\xe0") || input.path().extension() == ".xlsx") {
    return "this is a spreadsheet; export it with File > Save As > CSV, with every decimal of the times shown, and "
           "open that";
  }
  if (is_zip ||
      head.starts_with("\xfd"
                       "7zXZ") ||
      head.starts_with("\x28\xb5\x2f\xfd") || is_compressed(head)) {
    return "this is an archive that spikemine does not open; unpack it first";
  }
  if (input.plain_name().extension() == ".mat")
    return "this has no header, so it is of MATLAB 4 or damaged; save it again as version 5 or later";
  return "this is neither text (it has control characters) nor a binary format that spikemine reads; export its spikes "
         "as CSV";
}

bool is_zarr(const source& input) {
  return input.is_folder() && (is_there(input.path() / ".zgroup") || is_there(input.path() / "zarr.json"));
}

const format& format_of(source& input, reading& into) {
  const read_options& options = into.options();
  const auto formats = all_formats();
  if (!options.format.empty()) {
    const auto named = std::ranges::find(formats, options.format, &format::name);
    if (named == formats.end()) throw input_error(fmt::format("unknown --input-format {}", in_quotes(options.format)));
    return *named;
  }
  if (is_zarr(input)) {
    input.fail(
        "this is a Zarr store, which spikemine does not open; save a SpikeInterface sorting with "
        "sorting.save(folder=..., format='numpy_folder'), or export NWB as HDF5 with pynwb");
  }
  // Whoever names the columns of a text has said that it is a table, and so has `convert`, whatever its labels are.
  const bool is_table =
      input.is_text() && (!options.columns.empty() || input.head_text().starts_with("time_s,channel"));
  for (const format& each : formats) {
    if ((is_table && !each.takes_columns) || !each.recognises(input)) continue;
    if (each.has_layout == nullptr || each.has_layout(input, into)) return each;
  }
  input.fail(why_unreadable(input));
}

}  // namespace

bool is_recording_folder(const std::string& path) {
  try {
    source input(path);
    return is_zarr(input) ||
           std::ranges::any_of(all_formats(), [&](const format& each) { return each.recognises(input); });
  } catch (const input_error&) {
    return false;  // a file in it is damaged, and will say so when it is read
  }
}

recording_file read_file(const std::string& path, const read_options& options, job& work) {
  source input(path, options.encoding);
  reading into(input, options, work);
  const format& kind = format_of(input, into);
  if (!options.columns.empty() && !kind.takes_columns) {
    input.fail(fmt::format("--columns is for delimited text, and this is read as {}; leave it out", kind.name));
  }
  if (!options.variables.empty() && !kind.takes_variables) {
    input.fail(fmt::format(
        "--variable is for MATLAB, NumPy, NWB, SONATA and MCS HDF5 files, and this is read as {}; leave it out",
        kind.name));
  }
  kind.read(input, into);
  if (!input.is_text()) {
    into.expect_trains_in_order();
    if (options.pool_units && !into.has_used(choice::pool_units))
      input.fail("--pool-units is for units that are numbered within their electrode, and this has none; leave it out");
  }
  warn_of_guessed_labels(input, into);
  if (!kind.finds_wells) find_wells(well_labels::if_plain, into);
  recording_file file = std::move(into).finish();
  file.format = kind.name;
  return file;
}

}  // namespace spikemine::datasets
