#pragma once

// The files that lie beside spike lists, and hold no spikes.

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace spikemine::datasets {

class reading;
class source;

/// Why a batch should pass over a file that it found in a folder, as "an Axion burst list, whose rows are bursts and
/// not spikes". Nothing for a file that may hold spikes, or that cannot be read. `encoding` is as in `read_options`.
std::optional<std::string> holds_no_spikes(const std::string& path, const std::string& encoding = {});

struct other_export {
  std::string_view what;
  /// How to get the spikes instead.
  std::string_view remedy;

  std::string refusal() const;
};

/// Nothing unless `input` is an export of AxIS other than the spike list.
std::optional<other_export> other_axion_export(const source& input);

/// Whether these head any export of Multi Channel Systems' Multiwell-Analyzer.
bool is_multiwell_header(std::span<const std::string> names);

/// Nothing unless `input` is such an export without spikes.
std::optional<other_export> other_multiwell_export(const source& input);

/// Warns of trains that are read as channels, although they are called like the times of stimuli.
void warn_of_stimuli(std::span<const std::string> names, const reading& into);

}  // namespace spikemine::datasets
