#include "mining/event_stream.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace spikemine {

tick event_stream::longest_gap() const { return std::ranges::max(gaps, {}, &gap_window::high).high; }

spike_index event_stream::earliest_start(spike_index spike, std::size_t episode_size) const {
  spike = first_of_tie(times, spike);
  for (std::size_t i = 1; i < episode_size; ++i) spike = first_spike_from(times, times[spike] - longest_gap());
  return spike;
}

std::optional<spike_index> event_stream::first_after_silence(spike_range range) const {
  const tick longest = longest_gap();
  for (spike_index spike = std::max(range.begin, 1); spike < range.end; ++spike) {
    if (times[spike] - times[spike - 1] > longest) return spike;
  }
  return std::nullopt;
}

std::vector<spike_index> event_stream::cut_at_silences(std::size_t pieces) const {
  const auto bound = [&](std::size_t piece) { return static_cast<spike_index>(times.size() * piece / pieces); };
  // A large array may never be silent, and is not searched to the end.
  const auto most_searched = static_cast<spike_index>((1 << 20) / pieces);
  std::vector<spike_index> cuts{0};
  for (std::size_t piece = 1; piece < pieces; ++piece) {
    const spike_index length = std::min(bound(piece + 1) - bound(piece), most_searched);
    if (const auto cut = first_after_silence({bound(piece), bound(piece) + length})) cuts.push_back(*cut);
  }
  cuts.push_back(size());
  return cuts;
}

double event_stream::mean_window_spikes(std::span<const gap_window> windows) const {
  constexpr std::size_t samples = 128;
  double total = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const auto spike = static_cast<spike_index>(times.size() * sample / samples);
    const spike_range window = spikes_around(times, spike, successors_in(windows[sample % windows.size()]));
    total += window.end - window.begin;
  }
  return total / samples;
}

void stream_cutter::for_spikes_of(std::size_t piece, auto visit) const {
  const auto times = spikes_.times();
  const auto channels = spikes_.channel_ids();
  const std::size_t pieces = before_.size() - 1;
  const std::size_t end = times.size() * (piece + 1) / pieces;
  for (std::size_t i = times.size() * piece / pieces; i < end; ++i) {
    const bool duplicate = i > 0 && ((times[i] ^ times[i - 1]) | (channels[i] ^ channels[i - 1])) == 0;
    if (!duplicate) visit(times[i], channels[i]);
  }
}

stream_cutter::stream_cutter(const recording& spikes, job& host) : spikes_(spikes), host_(host) {
  const std::size_t channels = spikes.channels().size();
  const std::size_t pieces =
      std::clamp<std::size_t>(spikes.size() / (16'384 + 16 * channels), 1, host.threads().size());
  before_.assign(pieces + 1, std::vector<std::uint32_t>(channels));
  host.threads().for_each(pieces, [&](std::size_t piece, unsigned) {
    std::vector<std::uint32_t> counts(channels);
    for_spikes_of(piece, [&](tick, channel_id channel) { ++counts[channel]; });
    before_[piece + 1] = std::move(counts);
  });
  for (std::size_t piece = 1; piece <= pieces; ++piece) {
    for (std::size_t channel = 0; channel < channels; ++channel) before_[piece][channel] += before_[piece - 1][channel];
  }
}

std::vector<event_stream> stream_cutter::cut(std::span<const std::vector<channel_id>> groups,
                                             std::span<const gap_window> gaps) const {
  struct destination {
    std::int32_t stream = -1;
    std::uint32_t channel = 0;
    std::int32_t next_row = 0;
  };
  std::vector<destination> destinations(spikes_.channels().size());
  std::vector<event_stream> streams;
  std::uint64_t total = 0;
  for (const std::vector<channel_id>& group : groups) {
    event_stream stream{.gaps = {gaps.begin(), gaps.end()}, .origins = group, .first_row = {0}};
    for (std::uint32_t channel = 0; channel < group.size(); ++channel) {
      destinations[group[channel]] = {static_cast<std::int32_t>(streams.size()), channel, stream.first_row.back()};
      stream.first_row.push_back(stream.first_row.back() + count(group[channel]));
    }
    total += stream.first_row.back();
    streams.push_back(std::move(stream));
  }
  check_fits(total * event_stream::bytes_per_spike, "the spikes' index", host_);
  for (event_stream& stream : streams) {
    stream.times.resize(stream.first_row.back());
    stream.channels.resize(stream.first_row.back());
    stream.spike_of_row.resize(stream.first_row.back());
  }

  host_.threads().for_each(before_.size() - 1, [&](std::size_t piece, unsigned) {
    std::vector<destination> next = destinations;
    std::vector<spike_index> next_spike(streams.size());
    for (channel_id channel = 0; channel < next.size(); ++channel) {
      if (next[channel].stream < 0) continue;
      next[channel].next_row += before_[piece][channel];
      next_spike[next[channel].stream] += before_[piece][channel];
    }
    for_spikes_of(piece, [&](tick time, channel_id channel) {
      destination& to = next[channel];
      if (to.stream < 0) return;
      event_stream& stream = streams[to.stream];
      const spike_index spike = next_spike[to.stream]++;
      stream.times[spike] = time;
      stream.channels[spike] = to.channel;
      stream.spike_of_row[to.next_row++] = spike;
    });
  });
  return streams;
}

void check_fits(std::uint64_t bytes, std::string_view what, const job& host) {
  if (bytes <= host.memory_budget()) return;
  // What comes after this needs memory too, so the advice is generous.
  throw limit_error(fmt::format("{} needs at least {}, and the memory budget is {}; raise --memory-limit to about {}M",
                                what, format_bytes(bytes), format_bytes(host.memory_budget()),
                                4 * divide_up(bytes, 1 << 20)));
}

}  // namespace spikemine
