#include "datasets/binary/divisions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "datasets/binary/trials.hpp"
#include "datasets/groups.hpp"

namespace spikemine::datasets {
namespace {

using label_list = std::vector<std::string>;

bool varies(const variable& each) {
  const label_list labels = each.labels();
  return std::ranges::adjacent_find(labels, std::not_equal_to()) != labels.end();
}

bool differs_within(const label_list& labels, const label_list& channels) {
  std::unordered_map<std::string_view, std::string_view> label_of_channel;
  for (std::size_t i = 0; i < std::min(labels.size(), channels.size()); ++i) {
    if (label_of_channel.try_emplace(channels[i], labels[i]).first->second != labels[i]) return true;
  }
  return false;
}

}  // namespace

label_list divisions::labels_beside(const variable& times, role of) {
  const variable_list found = contents_.beside(times, of);
  if (found.empty()) return {};
  label_list labels = found[0]->labels();
  if (!labels.empty()) used_.insert(found[0]);
  return labels;
}

label_list divisions::wells_beside(const variable& times) {
  label_list wells = labels_beside(times, role::well);
  if (!wells.empty() || into_.options().groups.empty()) return wells;
  variable_list groups = contents_.beside(times, role::group);
  for (variable* each : contents_.beside(times, role::part)) {
    if (is_named_as_group(*each)) groups.push_back(each);
  }
  if (groups.empty()) return {};
  used_.insert(groups[0]);
  return wells_of_groups(groups[0]->labels(), in_quotes(groups[0]->name), usual_groups::one_culture, into_);
}

variable_list divisions::trials_beside(const variable& times) {
  variable_list found = contents_.beside(times, role::part);
  std::erase_if(found, [&](const variable* each) { return used_.contains(each); });
  return found;
}

void divisions::warn_of_merging(const variable& times) {
  variable_list unused = contents_.named(role::well);
  if (!times.is_list) std::ranges::copy(contents_.beside(times, role::group), std::back_inserter(unused));
  for (const variable* each : unused) {
    if (used_.contains(each) || !varies(*each)) continue;
    into_.warn(fmt::format(
        "{} is not used, so spikes that differ in it are merged; to keep them apart, save a variable well that is as "
        "long as {}",
        in_quotes(each->name), in_quotes(times.name)));
  }
}

void divisions::warn_of_pooling(const variable& times, const variable& channels) {
  for (const variable* each : contents_.beside(times, role::channel)) {
    const bool is_rival = role_named(each->field()) == role_named(channels.field()) || is_vague(each->field());
    if (is_rival || !differs_within(each->labels(), channels.labels())) continue;
    into_.warn(fmt::format("{} is not used, so spikes that differ in it are merged; --variable {} takes it too",
                           in_quotes(each->name), printable(times.name)));
  }
}

}  // namespace spikemine::datasets
