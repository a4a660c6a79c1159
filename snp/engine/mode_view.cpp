#include "snp/engine/mode_view.hpp"

#include <fmt/core.h>

#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

constexpr std::uint32_t most_sets_in_group = 64;

/// Gathers one group after another. Neurons without rules never fire, so they are in none and join no sets.
class group_finder {
 public:
  explicit group_finder(const network& system)
      : system_(system), sets_of_(system.neuron_count()), bit_of_(system.local_sets.size()), met_(sets_of_.size()) {
    for (std::uint32_t set = 0; set < bit_of_.size(); ++set) {
      for (const neuron_id neuron : system.local_sets[set]) sets_of_[neuron].push_back(set);
    }
  }

  /// Appends the group of a neuron, unless that was done before.
  void add_group(neuron_id first, std::vector<group_member>& members) {
    std::uint32_t sets = 0;
    std::size_t next = members.size();
    for (meet(first, members); next < members.size(); ++next) {
      for (const std::uint32_t set : sets_of_[members[next].neuron]) {
        if (bit_of_[set] == 0) {
          if (sets == most_sets_in_group) throw_too_many_sets(first);
          bit_of_[set] = std::uint64_t{1} << sets++;
          for (const neuron_id neuron : system_.local_sets[set]) meet(neuron, members);
        }
        members[next].sets |= bit_of_[set];
      }
      if (sets == 0) members[next].sets = 1;
    }
  }

 private:
  void meet(neuron_id neuron, std::vector<group_member>& members) {
    if (met_[neuron] || system_.rules_of(neuron).empty()) return;
    met_[neuron] = true;
    members.push_back({0, neuron});
  }

  [[noreturn]] void throw_too_many_sets(neuron_id first) const {
    throw limit_error(fmt::format("the sets of neuron {} overlap with others in a chain of over {}, which is the limit",
                                  in_quotes(system_.names[first]), counted(most_sets_in_group, "set")));
  }

  const network& system_;
  std::vector<std::vector<std::uint32_t>> sets_of_;
  std::vector<std::uint64_t> bit_of_;
  std::vector<bool> met_;
};

}  // namespace

mode_view place_mode(const network& system, arena& memory) {
  if (system.mode != firing_mode::locally_synchronous) return {system.mode, system.bound};
  group_finder groups(system);
  std::vector<group_member> members;
  std::vector<std::uint32_t> starts{0};
  for (neuron_id neuron = 0; neuron < system.neuron_count(); ++neuron) {
    groups.add_group(neuron, members);
    if (members.size() > starts.back()) starts.push_back(members.size());
  }
  const auto count = static_cast<std::uint32_t>(starts.size() - 1);
  return {system.mode, system.bound, count, memory.adopt(std::move(starts)), memory.adopt(std::move(members))};
}

}  // namespace spikemine::snp
