#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <spikemine/episode.hpp>

#include "core/json_writer.hpp"

namespace spikemine {

struct counted_episodes {
  const recording& spikes;
  std::size_t size;
  /// Copies one episode into its second argument, and returns its count. Threads call it at once.
  std::function<std::uint64_t(std::size_t, episode&)> get;
};

/// Formats the items of the member `episodes`.
class episode_json_writer {
 public:
  explicit episode_json_writer(const counted_episodes& episodes);

  /// The episodes from `begin` up to `end`, with `row_start` before each and commas between. Threads call it at once.
  void append(std::size_t begin, std::size_t end, std::string_view row_start, std::string& text) const;

 private:
  const counted_episodes& episodes_;
  std::vector<std::string> labels_;  // of each channel, as JSON
  std::vector<std::string> wells_;   // of each channel, the member `well` or nothing
};

}  // namespace spikemine
