#include "snp/families/families.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace spikemine::snp {
namespace {

struct family {
  std::string_view name;
  /// The options that it takes.
  std::string_view options;
  std::uint32_t default_size;
  void (*build)(network_builder&, const family_options&);
};

constexpr std::array families{
    family{"pi1", "", 1, build_pi1},
    family{"multiples", "size", 3, build_multiples},
    family{"adder", "", 1, build_adder},
    family{"sorter", "size values", 8, build_sorter},
    family{"bitonic", "size values seed", 8, build_bitonic},
    family{"subset-sum", "size values target", 4, build_subset_sum},
    family{"subset-sum-uniform", "size values target", 4, build_uniform_subset_sum},
    family{"sat", "size values clauses seed", 8, build_sat},
    family{"chain", "size", 8, build_chain},
    family{"complete", "size", 8, build_complete},
    family{"branching", "size", 4, build_branching},
    family{"ring", "size", 16, build_ring},
    family{"life", "size seed", 16, build_life},
    family{"life-shuffled", "size seed", 16, build_shuffled_life},
};

void check_family_options(const family& chosen, const family_options& options) {
  const auto check = [&](std::string_view option, bool given) {
    if (given && chosen.options.find(option) == std::string_view::npos) {
      throw input_error(fmt::format("the family {} takes no --{}", chosen.name, option));
    }
  };
  check("size", options.size.has_value());
  check("values", !options.values.empty());
  check("target", options.target.has_value());
  check("clauses", options.clauses.has_value());
  check("seed", options.seed.has_value());
  if (!options.values.empty() && (options.size || options.clauses || options.seed)) {
    throw input_error("--values fixes the instance, so --size, --clauses and --seed cannot go with it");
  }
  if (options.size == 0U) throw input_error("--size must be at least 1");
}

}  // namespace

std::vector<std::string> family_names() {
  std::vector<std::string> names;
  names.reserve(families.size());
  for (const family& each : families) names.emplace_back(each.name);
  return names;
}

network build_family(std::string_view name, const family_options& options, std::uint64_t memory_budget) {
  const auto* chosen = std::ranges::find(families, name, &family::name);
  if (chosen == families.end()) {
    const std::string hint = did_you_mean(name, family_names());
    throw input_error(fmt::format("unknown family {}{}", in_quotes(name), hint.empty() ? "; see --help" : hint));
  }
  check_family_options(*chosen, options);
  family_options settled = options;
  settled.size = options.values.empty() ? options.size.value_or(chosen->default_size) : options.values.size();
  network_builder builder(memory_budget);
  chosen->build(builder, settled);
  return std::move(builder).finish();
}

rule guarded(network_builder& to, std::string_view guard, spike_count consumed, spike_count produced,
             std::uint32_t delay) {
  rule made = when(consumed, produced, delay);
  made.guard = to.add_guard(guard, guard_syntax::powers);
  return made;
}

std::uint32_t rule_list(network_builder& to, const std::vector<rule>& rules) { return to.add_rule_list(rules); }

std::string indexed(std::string_view name, std::uint64_t index) { return fmt::format("{}{{{}}}", name, index); }

std::vector<spike_count> values_or(const family_options& options,
                                   const std::function<spike_count(std::uint32_t)>& fallback) {
  std::vector<spike_count> values(*options.size);
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    values[i] = options.values.empty() ? fallback(i) : checked_count(options.values[i], "a value");
  }
  return values;
}

std::uint64_t seeded_draw(const family_options& options, std::uint64_t index) {
  return mix((std::uint64_t{options.seed.value_or(0)} << 32) + index);
}

}  // namespace spikemine::snp
