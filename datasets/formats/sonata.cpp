// SONATA's spike report: a group in /spikes for each population, within which nodes are numbered. An older form has no
// populations, and calls the nodes gids.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

std::string nodes_in(const hdf5_file& file, const std::string& group) {
  return group + (file.has(group + "/gids") ? "/gids" : "/node_ids");
}

std::vector<std::string> populations_in(const hdf5_file& file) {
  if (!file.has("/spikes") || file.content("/spikes") != hdf5_content::group) return {};
  std::vector<std::string> groups =
      file.has("/spikes/timestamps") ? std::vector<std::string>{"/spikes"} : file.children("/spikes");
  std::erase_if(groups, [&](const std::string& group) { return !file.has(group + "/timestamps"); });
  return groups;
}

bool has_layout(source& input, reading& into) { return !populations_in(hdf5_of(input, into)).empty(); }

time_scale scale_of(const std::string& unit, const source& input, reading& into) {
  if (!unit.empty()) return scale_for(unit, std::nullopt, input, into);
  return into.scale(time_scale::of_unit(millisecond), unit_origin::format);
}

void read(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  std::vector<std::string> groups = populations_in(file);
  if (groups.empty()) input.fail("there is no /spikes/POPULATION/timestamps, as in a SONATA spike report");
  std::vector<std::string> names(groups.size());
  std::ranges::transform(groups, names.begin(), [](const std::string& group) { return as_utf8(name_in_group(group)); });
  const std::vector<std::string>& asked = into.options().variables;
  for (const std::string& name : asked) {
    if (std::ranges::count(names, name) == 0)
      input.fail(fmt::format("--variable: there is no population {}; it has {}", in_quotes(name), some_of(names)));
  }
  const bool has_several = groups.size() > 1;
  into.describe(fmt::format("times in timestamps, channels in node_ids{} of {}",
                            has_several ? " as POPULATION_NODE" : "", some_of(asked.empty() ? names : asked)));
  const std::vector<std::string> wells = wells_of_groups(names, "/spikes", usual_groups::one_culture, into);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!asked.empty() && std::ranges::count(asked, names[i]) == 0) continue;
    const std::string stamps = groups[i] + "/timestamps";
    const std::string nodes = nodes_in(file, groups[i]);
    const time_scale scale = scale_of(file.text_attribute(stamps, "units"), input, into);
    std::vector<tick> times = as_times(file.numbers(stamps), scale, printable(stamps), input, into);
    std::vector<channel_id> ids = channels_of_numbers(file.integers(nodes), [&](std::int64_t number) {
      const std::string node = std::to_string(number);
      return into.channel_of(has_several ? label_in_group(names[i], node) : node, wells.empty() ? "" : wells[i]);
    });
    check_one_for_each(ids.size(), nodes, times.size(), input);
    into.add(std::move(times), std::move(ids));
  }
}

}  // namespace

format sonata_format() {
  // A population called V1 or L4 is no well.
  return {.name = "sonata",
          .recognises = is_hdf5,
          .read = read,
          .takes_variables = true,
          .finds_wells = true,
          .has_layout = has_layout};
}

}  // namespace spikemine::datasets
