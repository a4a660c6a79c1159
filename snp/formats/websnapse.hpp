#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "snp/formats/reading.hpp"

namespace spikemine::snp {

/// WebSnapse Reloaded fails on a regular neuron without rules. This one never applies, and is read as none.
inline constexpr std::string_view no_rule_text = R"(a^{0}/a\to 0)";

/// Warns of the keys that a reader passes over: once for each, and only of the first few.
class unknown_keys {
 public:
  explicit unknown_keys(const reader_context& context) : context_(context) {}

  /// `owner()` is as "synapse 3".
  void check(std::string_view key, std::initializer_list<std::string_view> known,
             const std::function<std::string()>& owner);

 private:
  const reader_context& context_;
  std::vector<std::string> seen_;
};

/// Builds a system from the parts that every layout of WebSnapse has: three kinds of neuron, and synapses between ids.
class websnapse_system {
 public:
  websnapse_system(network_builder& builder, guard_syntax syntax) : builder_(builder), syntax_(syntax) {}

  /// From now on, what is added has this name, or its id if this is empty.
  void use_name(std::string_view name) { name_ = name; }

  void add_regular(std::string_view id, spike_count spikes, std::span<const std::string_view> rules);
  void add_input(std::string_view id, std::vector<spike_count> train);
  void add_output(std::string_view id);

  /// Once all neurons are there.
  void connect(std::string_view from, std::string_view to, std::string_view weight);

 private:
  struct endpoint {
    source_id id;
    bool is_input;
  };

  std::string name_for(std::string_view id) const { return std::string(name_.empty() ? id : name_); }
  void declare(std::string_view id, endpoint added);
  endpoint find(std::string_view id) const;
  /// [guard/]count -> (count[;delay] | lambda | 0[;delay])
  rule parse_rule(std::string_view text);
  signed_count parse_spikes(std::string_view text);

  network_builder& builder_;
  guard_syntax syntax_;
  std::string_view name_;
  std::unordered_map<std::string, endpoint> endpoints_;
  std::unordered_map<std::string, rule> known_rules_;
};

}  // namespace spikemine::snp
