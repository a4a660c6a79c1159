#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/snp_types.hpp>

#include "snp/model/builder.hpp"

namespace spikemine::snp {

std::vector<std::string> family_names();

/// Throws `input_error` for an unknown family, and for an option that the family does not take.
network build_family(std::string_view name, const family_options& options, std::uint64_t memory_budget);

// The families. Each is given a size, and only the options that it takes.

void build_sorter(network_builder& to, const family_options& options);
void build_bitonic(network_builder& to, const family_options& options);

void build_subset_sum(network_builder& to, const family_options& options);
void build_uniform_subset_sum(network_builder& to, const family_options& options);
void build_sat(network_builder& to, const family_options& options);

void build_pi1(network_builder& to, const family_options& options);
void build_multiples(network_builder& to, const family_options& options);
void build_adder(network_builder& to, const family_options& options);
void build_chain(network_builder& to, const family_options& options);
void build_complete(network_builder& to, const family_options& options);
void build_branching(network_builder& to, const family_options& options);
void build_ring(network_builder& to, const family_options& options);
void build_life(network_builder& to, const family_options& options);
void build_shuffled_life(network_builder& to, const family_options& options);

// What they are made of.

/// a^count -> a^produced; delay.
constexpr rule when(spike_count count, spike_count produced = 1, std::uint32_t delay = 0) {
  return {exact_count, static_cast<signed_count>(count), static_cast<signed_count>(produced), delay};
}

/// a^count -> 0.
constexpr rule forget(spike_count count) { return when(count, 0); }

/// guard/a^consumed -> a^produced; delay.
rule guarded(network_builder& to, std::string_view guard, spike_count consumed, spike_count produced = 1,
             std::uint32_t delay = 0);

/// `add_rule_list`, for rules in braces.
std::uint32_t rule_list(network_builder& to, const std::vector<rule>& rules);

/// "name{index}", a label in both P-Lingua and WebSnapse.
std::string indexed(std::string_view name, std::uint64_t index);

/// The values that the user gave, or else `fallback(i)` for each i below the size.
std::vector<spike_count> values_or(const family_options& options,
                                   const std::function<spike_count(std::uint32_t)>& fallback);

/// Draw number `index` of the options' seed.
std::uint64_t seeded_draw(const family_options& options, std::uint64_t index);

}  // namespace spikemine::snp
