#pragma once

// The steps `links` and `sequences`.

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <string_view>

#include <spikemine/findings.hpp>

#include "analysis/model/mode_traits.hpp"
#include "analysis/well.hpp"

namespace spikemine::analysis {

class step_context;

inline constexpr std::array<std::string_view, 2> link_rule_names{"model", "window"};

/// The links without a doubt that each half of a well's time gives when it is analysed alone.
struct half_yields {
  std::size_t first = 0;
  std::size_t second = 0;
  /// With the same source, target and kind.
  std::size_t both = 0;
};

/// How a well's links were found, and what that showed of it.
struct well_wiring {
  link_rule method = link_rule::window;
  std::optional<model::mode_traits> modes;
  std::optional<half_yields> halves;
};

/// Of links or sequences.
std::size_t count_trusted(const auto& findings) {
  return std::ranges::count_if(findings, [](const auto& each) { return each.doubt == doubt_reason::none; });
}

/// The places of some findings, with those that have no doubt first.
template <class Finding>
std::vector<std::size_t> trusted_first(const std::vector<Finding>& findings) {
  std::vector<std::size_t> places(findings.size());
  std::iota(places.begin(), places.end(), 0);
  if constexpr (requires { &Finding::doubt; })
    std::ranges::stable_partition(places, [&](std::size_t i) { return findings[i].doubt == doubt_reason::none; });
  return places;
}

bool searches_delays(const analysis_options& options);

/// Whether the model's kernels cover the delays that are asked for.
bool suits_model(const analysis_options& options);

link_rule link_rule_for(const well& culture, const analysis_options& options);

/// The times before and after the middle of what was observed.
std::array<time_interval, 2> halves_of(const observed_time& observed);

half_yields compare_halves(std::span<const functional_link> first, std::span<const functional_link> second);

/// Says when the window test is used unasked.
std::vector<std::string> warnings_of_method(std::span<const well> wells, const analysis_options& options);

/// See `step::device_seconds`.
double wiring_seconds(const well& culture, const analysis_options& options);

void run_links(step_context& context, well_findings& found);
void run_sequences(step_context& context, well_findings& found);

}  // namespace spikemine::analysis
