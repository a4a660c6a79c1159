#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <spikemine/summary.hpp>

#include "cli/recording_input.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::cli {
namespace {

std::uint64_t active_wells(const recording_summary& summary) {
  return std::ranges::count_if(summary.wells, [](const well_summary& well) { return well.spikes > 0; });
}

table channel_table(const recording& spikes, const recording_summary& summary) {
  table channels{{"well", "channel", "spikes", "rate_hz", "x_um", "y_um", "quality"}};
  const std::vector<std::size_t> counts = spikes.spike_counts();
  const auto text = [](const std::string& value) { return value.empty() ? table::cell() : value; };
  for (channel_id id = 0; id < counts.size(); ++id) {
    const channel& each = spikes.channels()[id];
    const auto rate = summary.rate_hz(counts[id]);
    channels.rows.push_back({text(each.well), each.label, counts[id], rate ? *rate : table::cell(),
                             each.position ? each.position->x_um : table::cell(),
                             each.position ? each.position->y_um : table::cell(), text(each.quality)});
  }
  return channels;
}

table well_table(const recording_summary& summary) {
  table wells{{"well", "channels", "spikes"}};
  for (const well_summary& well : summary.wells) wells.rows.push_back({well.name, well.channels, well.spikes});
  return wells;
}

void drop_empty_columns(table& values) {
  for (std::size_t column = values.columns.size(); column-- > 0;) {
    if (std::ranges::any_of(values.rows, [&](const auto& row) { return row[column] != table::cell(); })) continue;
    values.columns.erase(values.columns.begin() + column);
    for (auto& row : values.rows) row.erase(row.begin() + column);
  }
}

std::string overview(const recording_file& file, const recording_summary& summary) {
  std::string text;
  const auto line = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{:<11}{}\n", name, value);
  };
  const auto and_silent = [](std::uint64_t active, std::uint64_t all) {
    return with_commas(active) + (all > active ? fmt::format(", and {} silent", with_commas(all - active)) : "");
  };
  line("format", file.format);
  line("columns", printable(file.columns));
  line("time unit", fmt::format("{} ({}{})", file.time_unit, file.time_unit_from == "assumed" ? "" : "from the ",
                                file.time_unit_from));
  line("channels", and_silent(summary.channels, file.spikes.channels().size()));
  if (!summary.wells.empty()) line("wells", and_silent(active_wells(summary), summary.wells.size()));
  line("spikes", with_commas(summary.spikes) +
                     (summary.duplicates > 0 ? ", with " + counted(summary.duplicates, "duplicate") : ""));
  if (summary.first_spike) {
    const auto in_words = [](time_interval times) {
      return fmt::format("{} s to {} s", format_time(times.from, second), format_time(times.to, second));
    };
    const time_interval own{*summary.first_spike, *summary.last_spike};
    const time_interval extent = file.spikes.extent();
    line("time", in_words(own) + (own == extent ? "" : fmt::format("; on all channels, {}", in_words(extent))));
  }
  if (const auto rate = summary.rate_hz(summary.spikes); rate && summary.spikes > 0) {
    line("mean rate", fmt::format("{:.3g} Hz per channel", *rate / static_cast<double>(summary.channels)));
  }
  if (!file.spikes.triggers().empty()) line("triggers", with_commas(file.spikes.triggers().size()));
  return text;
}

void write_members(json_writer& json, const recording_file& file, const recording_summary& summary) {
  const auto seconds = [](std::optional<tick> time) { return time ? format_time(*time, second) : "null"; };
  json.member("format", file.format).member("columns", file.columns);
  json.member("time_unit", file.time_unit).member("time_unit_from", file.time_unit_from);
  json.member("channels", summary.channels).member("spikes", summary.spikes).member("duplicates", summary.duplicates);
  json.key("first_spike_s").raw(seconds(summary.first_spike)).key("last_spike_s").raw(seconds(summary.last_spike));
  json.key("duration_s").raw(seconds(summary.duration));
  json.member("wells", active_wells(summary)).member("per_well", well_table(summary));
  json.member("per_channel", channel_table(file.spikes, summary)).key("triggers_s").begin_list();
  for (const tick time : file.spikes.triggers()) json.raw(seconds(time));
  json.end();
}

void run(invocation& call) {
  const recording_file file = read_input_file(call, call.args().operands()[0]);
  const recording_summary summary = summarise(file.spikes);
  if (call.format() == result_format::json) {
    return call.write_json([&](json_writer& json) { write_members(json, file, summary); });
  }
  table channels = channel_table(file.spikes, summary);
  // A summary is for reading, so it goes through a pipe as it is unless CSV was asked for.
  const bool wants_csv =
      call.args().given("format") || lower_case(call.args().text("output").value_or("")).ends_with(".csv");
  if (call.format() == result_format::csv && wants_csv) return call.write_table("per_channel", channels);

  call.out().write(overview(file, summary));
  if (channels.rows.empty()) return;
  drop_empty_columns(channels);
  const std::size_t total = channels.rows.size();
  channels.rows.resize(call.rows_to_show(total));
  call.out().write('\n' + to_text(channels));
  call.write_rows_left_out(total - channels.rows.size());
}

}  // namespace

command info_command() {
  return {
      .name = "info",
      .summary = "Show how a recording is read, and each channel's firing rate",
      .operands = {"RECORDING"},
      .options = {input_options(),
                  {threads_option(),
                   {"format", "table|csv|json", "default: a summary; CSV (the channels) or JSON for a file named so"},
                   {"output", "FILE", "write the result here instead of to standard output"}}},
      .example = "spikemine info culture.csv",
      .run = run};
}

}  // namespace spikemine::cli
