// Klusters and NeuroScope: for each electrode group, sample numbers in NAME.res.N and their clusters in NAME.clu.N.

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "core/text.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;
using cell_span = std::span<const std::string_view>;

struct electrode_group {
  /// The path of the session's .xml file, without that ending.
  std::string session;
  /// Empty if the files are not numbered.
  std::string number;
  /// Whether the files are called NAME.N.res and NAME.N.clu.
  bool number_first = false;

  std::string file(std::string_view ending) const {
    const std::string suffix = number.empty() ? "" : '.' + number;
    return number_first ? fmt::format("{}{}{}", session, suffix, ending)
                        : fmt::format("{}{}{}", session, ending, suffix);
  }
  bool operator==(const electrode_group& other) const { return session == other.session && number == other.number; }
};

/// "1" for "rat.1"; empty if the name ends otherwise.
std::string number_ending(const fs::path& path) {
  const std::string ending = path.extension();
  return !ending.empty() && is_digits(ending.substr(1)) ? ending.substr(1) : "";
}

std::optional<electrode_group> group_of(fs::path path) {
  const std::string number = number_ending(path);
  if (!number.empty()) path.replace_extension();
  if (path.extension() != ".res" && path.extension() != ".clu") return std::nullopt;
  const std::string session = path.replace_extension();
  const std::string inner = number_ending(path);
  if (!number.empty() || inner.empty() || is_there(session + ".xml")) return electrode_group{session, number};
  // A longer number is sooner a date, unless the .xml file says otherwise.
  const std::string shorter = path.replace_extension();
  return inner.size() <= 2 || is_there(shorter + ".xml") ? electrode_group{shorter, inner, true}
                                                         : electrode_group{session};
}

/// A folder or NAME.xml stands for all its groups, and a .res or .clu file for its own.
std::vector<electrode_group> groups_of(const source& input) {
  const bool is_xml = input.path().extension() == ".xml";
  std::vector<fs::path> paths{input.path()};
  if (input.is_folder()) paths = input.files();
  if (is_xml) paths = source(fs::absolute(input.path()).parent_path()).files();
  std::vector<electrode_group> groups;
  for (const fs::path& path : paths) {
    const auto group = group_of(path);
    if (!group || (is_xml && fs::path(group->session).filename() != input.path().stem())) continue;
    if (std::ranges::find(groups, *group) == groups.end()) groups.push_back(*group);
  }
  return groups;
}

bool recognises(source& input) { return !groups_of(input).empty(); }

std::optional<double> sample_rate_in(const fs::path& path, reading& into) {
  if (!is_there(path)) return std::nullopt;
  source file = into.open(path);
  const std::string_view text = file.whole();
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    file.fail(fmt::format("this XML is damaged ({}); repair it", parsed.description()));
  }
  return number_in(document.document_element().child("acquisitionSystem").child_value("samplingRate"));
}

std::vector<channel_id> read_clusters(const electrode_group& group, const std::string& well, reading& into) {
  source file = into.open(group.file(".clu"));
  const std::string prefix = group.number.empty() ? "" : group.number + '_';
  std::vector<channel_id> ids;
  bool is_first = true;  // which holds the number of clusters
  for_each_row(file, ';', 1, [&](cell_span cells, std::uint64_t line) {
    if (cells.size() > 1 || !is_digits(cells[0]))
      file.fail(line, fmt::format("{} is not a cluster number; correct the row", in_quotes(cells[0])));
    if (std::exchange(is_first, false)) return;
    ids.push_back(into.channel_of(prefix + std::string(cells[0]), well));
    std::string& quality = into[ids.back()].quality;
    if (quality.empty()) quality = cells[0] == "0" ? "noise" : cells[0] == "1" ? "mua" : "good";
  });
  return ids;
}

void read_group(const electrode_group& group, const std::string& well, time_scale scale, reading& into) {
  std::vector<channel_id> ids = read_clusters(group, well, into);
  source file = into.open(group.file(".res"));
  const time_parser parser{file, scale};
  std::vector<tick> times;
  times.reserve(ids.size());
  for_each_row(file, '\n', 1,
               [&](cell_span cells, std::uint64_t line) { times.push_back(parser.parse(cells[0], line)); });
  if (times.size() != ids.size()) {
    file.fail(fmt::format(
        "has {}, but its .clu file has {} after its first line, which must be the number of clusters; copy both again",
        counted(times.size(), "spike"), with_commas(ids.size())));
  }
  into.add(std::move(times), std::move(ids));
}

void read(source& input, reading& into) {
  std::vector<electrode_group> groups = groups_of(input);
  if (groups.empty()) input.fail("found no files called NAME.res.N and NAME.clu.N");
  const std::string session = groups[0].session;
  if (std::ranges::count(groups, session, &electrode_group::session) != std::ssize(groups)) {
    input.fail("this folder holds several sessions; name the .xml file of one");
  }
  if (groups.size() > 1 && std::erase_if(groups, [](const electrode_group& each) { return each.number.empty(); }) > 0) {
    into.warn(
        "the .res and .clu files without a number are taken for a merger of the numbered ones, and are left out; name "
        "the .res file to read it alone");
  }
  into.describe(
      fmt::format("times in .res, channels in .clu as GROUP_CLUSTER; {}", counted(groups.size(), "electrode group")));
  const time_scale scale = into.sample_scale(sample_rate_in(session + ".xml", into),
                                             "no .xml file beside them gives acquisitionSystem/samplingRate");
  std::vector<std::string> wells(groups.size());
  std::ranges::transform(groups, wells.begin(), &electrode_group::number);
  wells = wells_of_groups(std::move(wells), "the files' names", usual_groups::one_culture, into);
  for (std::size_t i = 0; i < groups.size(); ++i) read_group(groups[i], wells.empty() ? "" : wells[i], scale, into);
}

}  // namespace

format klusters_format() { return {"klusters", recognises, read}; }

}  // namespace spikemine::datasets
