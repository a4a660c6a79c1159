#pragma once

#include <cstdint>
#include <functional>

#include <spikemine/episode.hpp>

#include "core/json_writer.hpp"

namespace spikemine {

struct counted_episodes {
  const recording& spikes;
  std::size_t size;
  /// Copies one episode into its second argument, and returns its count. Threads call it at once.
  std::function<std::uint64_t(std::size_t, episode&)> get;
};

/// The member `episodes`, with `row_start` before each.
void write_episodes_json(json_writer& json, const counted_episodes& episodes, std::string_view row_start = "\n  ");

}  // namespace spikemine
