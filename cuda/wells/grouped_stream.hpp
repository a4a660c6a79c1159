#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/lags/peak_finder.hpp"
#include "cuda/runtime/buffer.hpp"

namespace spikemine::gpu {

/// A stream's spikes, by group of channels and then by stretch of the stream; within those, in any order.
struct grouped_view {
  std::uint32_t channels;
  /// The channels in a group, and the spikes of the stream in a stretch.
  std::uint32_t width;
  std::uint32_t stretch_spikes;
  std::uint32_t stretches;
  /// By group and then stretch, and for the end: the place of the first spike.
  std::uint32_t* firsts;
  tick* times;
  /// The channel's number within its group.
  std::uint8_t* members;
};

/// The correlograms of a large array. A block takes one train and one group of channels, and keeps their histograms in
/// shared memory from the first count to the last peak.
class grouped_stream {
 public:
  /// The most channels whose histograms fit; 0 if too few do to keep a warp busy.
  static std::uint32_t width_for(const analysis::lag_bins& bins);
  static constexpr std::size_t bytes_per_spike = 11;

  /// `times` and `channels` are on the device, and `times` must outlive this.
  grouped_stream(std::span<const tick> times, const std::uint32_t* channels, std::uint32_t channel_count,
                 std::uint32_t width, device& on);

  std::uint32_t width() const { return view_.width; }

  /// As `peak_finder::find`. No histogram may hold 2^32 pairs.
  std::vector<analysis::lag_peak> find(std::span<const analysis::train> trains, const analysis::peak_search& search,
                                       job& host) const;

 private:
  /// The peaks of some trains, the first of which has the number `first_train`.
  std::vector<analysis::lag_peak> find_some(std::span<const analysis::train> trains, std::uint32_t first_train,
                                            const analysis::peak_search& search, job& host) const;

  device& on_;
  std::span<const tick> stream_times_;
  grouped_view view_;
  device_buffer<std::uint32_t> firsts_;
  device_buffer<tick> times_;
  device_buffer<std::uint8_t> members_;
};

}  // namespace spikemine::gpu
