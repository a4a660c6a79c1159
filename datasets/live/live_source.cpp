#include "datasets/live/live_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::datasets {

channel_id live_channels::id_of(std::string_view label, std::string_view well, std::vector<channel>& new_channels) {
  if (label.empty()) throw input_error("a channel has no label");
  for (const std::string_view name : {label, well}) {
    if (name.size() > longest_name)
      throw input_error(fmt::format("the name {} is past the limit of {} bytes", in_quotes(name), longest_name));
    if (std::ranges::any_of(name, [](unsigned char c) { return c < '\b' || c == '\n' || c == '\r'; }))
      throw input_error(fmt::format("the name {} has control characters in it", in_quotes(name)));
  }
  const std::size_t known = table_.size();
  if (known == most && !table_.contains(label, well))
    throw input_error(fmt::format("{} is past the limit of {}", in_quotes(label), counted(most, "channel")));
  const channel_id id = table_.id_of(label, well);
  if (id == known) new_channels.push_back(table_[id]);
  return id;
}

void refuse_unused_options(const read_options& options, std::string_view kind,
                           std::span<const std::string_view> taken) {
  const std::array<std::pair<std::string_view, bool>, 8> given{{{"input-format", !options.format.empty()},
                                                                {"columns", !options.columns.empty()},
                                                                {"variable", !options.variables.empty()},
                                                                {"time-unit", options.time_unit.has_value()},
                                                                {"encoding", !options.encoding.empty()},
                                                                {"segment", !options.segment.empty()},
                                                                {"groups", !options.groups.empty()},
                                                                {"units", !options.keep.units.empty()}}};
  for (const auto& [flag, is_given] : given) {
    if (!is_given || std::ranges::count(taken, flag) > 0) continue;
    throw input_error(
        fmt::format("--{} does not apply to {}; leave it out, or read a finished recording with --replay", flag, kind));
  }
}

}  // namespace spikemine::datasets
