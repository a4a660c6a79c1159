#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <spikemine/summary.hpp>

#include "cli/recording_input.hpp"
#include "core/intervals.hpp"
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

/// A row for each well, and a column for each thing that the file says of them.
table plate_map_table(std::span<const well_attribute> facts) {
  std::vector<std::string> names;
  for (const well_attribute& fact : facts) {
    if (std::ranges::count(names, fact.name) == 0) names.push_back(fact.name);
  }
  table wells{{"well"}};
  for (const std::string& name : names) wells.columns.push_back({printable(name)});
  for (std::size_t i = 0; i < facts.size(); ++i) {
    if (i == 0 || facts[i].well != facts[i - 1].well) wells.rows.emplace_back(wells.columns.size())[0] = facts[i].well;
    wells.rows.back()[1 + (std::ranges::find(names, facts[i].name) - names.begin())] = facts[i].value;
  }
  return wells;
}

std::string in_words(time_interval times) {
  return fmt::format("{} s to {} s", format_time(times.from, second), format_time(times.to, second));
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
    const time_interval own{*summary.first_spike, *summary.last_spike};
    const time_interval extent = file.spikes.extent();
    line("time", in_words(own) + (own == extent ? "" : fmt::format("; on all channels, {}", in_words(extent))));
  }
  if (const auto rate = summary.rate_hz(summary.spikes); rate && summary.spikes > 0) {
    line("mean rate", fmt::format("{:.3g} Hz per channel", *rate / static_cast<double>(summary.channels)));
  }
  if (!file.spikes.triggers().empty()) line("triggers", with_commas(file.spikes.triggers().size()));
  if (const std::vector<time_interval>& invalid = file.spikes.notes().invalid_times; !invalid.empty()) {
    line("invalid", fmt::format("{} s in {}, {}{}", format_time(total_length(invalid), second),
                                counted(invalid.size(), "interval"), invalid.size() > 1 ? "the first " : "",
                                in_words(invalid[0])));
  }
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
  json.end().key("invalid_times").begin_list();
  for (const auto [from, to] : file.spikes.notes().invalid_times)
    json.begin_object().key("start_s").raw(seconds(from)).key("end_s").raw(seconds(to)).end();
  json.end().key("plate_map").begin_list();
  for (const auto& [well, name, value] : file.spikes.notes().plate_map)
    json.begin_object().member("well", well).member("name", name).member("value", value).end();
  json.end();
}

void write_screenful(invocation& call, table values) {
  if (values.rows.empty()) return;
  drop_empty_columns(values);
  const std::size_t total = values.rows.size();
  values.rows.resize(call.rows_to_show(total));
  call.out().write('\n' + to_text(values));
  call.write_rows_left_out(total - values.rows.size());
}

void run_info(invocation& call) {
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
  write_screenful(call, plate_map_table(file.spikes.notes().plate_map));
  write_screenful(call, std::move(channels));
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
      .usual = {"time-unit", "sample-rate", "columns"},
      .example = "spikemine info culture.csv",
      .run = run_info};
}

}  // namespace spikemine::cli
