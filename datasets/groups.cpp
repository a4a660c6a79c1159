#include "datasets/groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {
namespace {

/// "B2" on a plate of up to 96, or "well003".
bool is_named_as_well(const std::string& name) {
  const bool is_place = (name.size() == 2 || name.size() == 3) && name[0] >= 'A' && name[0] <= 'H' &&
                        is_digits(std::string_view(name).substr(1));
  return is_place || lower_case(name).starts_with("well");
}

}  // namespace

std::vector<std::string> wells_of_groups(std::vector<std::string> groups, std::string_view what, usual_groups usual,
                                         reading& into) {
  if (std::ranges::all_of(groups, &std::string::empty)) return {};
  into.use(choice::groups);
  std::ranges::replace(groups, std::string(), std::string("none"));
  const std::string& asked = into.options().groups;
  if (asked == "wells") return groups;
  if (!asked.empty() || usual == usual_groups::one_culture) return {};

  std::vector<std::string> distinct = groups;
  std::ranges::sort(distinct, natural_less);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  if (distinct.size() == 1) return {};
  if (usual == usual_groups::wells || std::ranges::all_of(distinct, is_named_as_well)) return groups;
  into.warn(
      fmt::format("{} puts the trains in {} ({}), which are taken as one culture; pass --groups wells if they are "
                  "separate ones, or "
                  "--groups together if not",
                  what, counted(distinct.size(), "group"), some_of(distinct)));
  return {};
}

}  // namespace spikemine::datasets
