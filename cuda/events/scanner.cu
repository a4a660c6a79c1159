#include <algorithm>
#include <array>
#include <utility>

#include "cuda/events/automaton.cuh"
#include "cuda/events/engines.hpp"

namespace spikemine::gpu {
namespace {

constexpr unsigned scan_block_size = 128;

/// Spikes times automata in one launch, about a third of a second's worth, so that a stop is noticed soon.
constexpr double most_visits_per_launch = 4e11;

struct scan_work {
  scan_stream spikes;
  const step* steps;
  std::uint32_t episode_size;
  std::uint32_t episodes;
  const segment* segments;
  /// By slot, position and then automaton.
  spike_ring rings;
  /// By episode; added to.
  std::uint32_t* counts;

  __device__ std::span<const step> steps_of(std::uint32_t episode) const {
    return {steps + std::size_t{episode} * episode_size, episode_size};
  }
};

/// The segments' values by segment and then episode, from the round before (null in the first) and for this one.
struct merge_round {
  const segment_value* before;
  segment_value* after;
  /// Set if any segment's value changed.
  std::uint32_t* changed;
};

/// A thread owns one spike.
__global__ void index_for_scan(std::span<const tick> times, std::span<const gap_window> gaps, scan_stream spikes) {
  if (thread_index() >= times.size()) return;
  const auto spike = static_cast<spike_index>(thread_index());
  spikes.starts[spike] = first_of_tie(times, spike);
  for (std::size_t gap = 0; gap < gaps.size(); ++gap) {
    spikes.windows_of(gap)[spike] = spikes_around(times, spike, predecessors_in(gaps[gap]));
  }
}

/// PTPE: a thread owns one episode.
template <scan_pass Pass, int Size>
__global__ void __launch_bounds__(scan_block_size) ptpe(scan_work work) {
  const std::uint32_t episode = thread_index();
  if (episode >= work.episodes) return;
  work.rings.slots += episode;
  const segment whole{0, {0, work.spikes.size}};
  work.counts[episode] = run_automaton<Pass, Size>(work.spikes, work.steps_of(episode), whole, {}, work.rings).count;
}

/// MTPE: a thread owns one episode in one segment. A warp shares the segment, so that it reads each spike once.
template <scan_pass Pass, int Size>
__global__ void __launch_bounds__(scan_block_size) mtpe(scan_work work, merge_round round) {
  const std::uint32_t episode = thread_index();
  if (episode >= work.episodes) return;
  const std::size_t automaton = std::size_t{blockIdx.y} * work.episodes + episode;
  const segment part = work.segments[blockIdx.y];
  segment_value old{};
  spike_index floor = 0;
  if (round.before != nullptr) {
    old = round.after[automaton] = round.before[automaton];
    if (blockIdx.y > 0) floor = round.before[automaton - work.episodes].floor;
    if (old.follows(floor, part)) return;
    *round.changed = 1;
  }
  work.rings.slots += automaton;
  const segment_value value = run_automaton<Pass, Size>(work.spikes, work.steps_of(episode), part,
                                                        segment_value::starting_from(floor, part), work.rings);
  round.after[automaton] = value;
  atomicAdd(&work.counts[episode], value.count - old.count);
}

struct scan_kernels {
  void (*one_thread)(scan_work);
  void (*many_threads)(scan_work, merge_round);
};

template <scan_pass Pass, int Size = largest_fixed_size>
scan_kernels kernels_for(std::size_t episode_size) {
  if constexpr (Size < 2) {
    return {ptpe<Pass, 0>, mtpe<Pass, 0>};
  } else {
    return episode_size == Size ? scan_kernels{ptpe<Pass, Size>, mtpe<Pass, Size>}
                                : kernels_for<Pass, Size - 1>(episode_size);
  }
}

class gpu_scanner final : public scanner {
 public:
  gpu_scanner(const event_stream& spikes, device& on, const job& host)
      : on_(on),
        host_(host),
        depth_(ring_depth(spikes)),
        channels_(spikes.channels, on),
        starts_(spikes.times.size(), on),
        predecessors_(scan_stream::room_per_gap(spikes.size()) * spikes.gaps.size(), on),
        spikes_{spikes.size(), channels_.data(), starts_.data(), predecessors_.data()} {
    const device_buffer<tick> times(spikes.times, on);
    const device_buffer<gap_window> gaps(spikes.gaps, on);
    launch("indexing the spikes", index_for_scan, grid_for(times.size()), on.queue(), times.view(), gaps.view(),
           spikes_);
  }

  std::vector<std::uint32_t> count(episode_rows episodes, scan_pass pass, std::span<const segment> segments) override {
    const std::uint64_t bytes_each = episodes.episode_size * sizeof(step) + sizeof(std::uint32_t) +
                                     segments.size() * automaton_bytes(episodes, pass);

    const auto in_time =
        std::max(capacity() / segments.size(), static_cast<std::size_t>(most_visits_per_launch / spikes_.size));
    const std::size_t launches =
        divide_up(episodes.size(), std::max<std::size_t>(std::min(room() / bytes_each, in_time), 1));
    const std::size_t at_once = divide_up(episodes.size(), launches);

    std::vector<std::uint32_t> counts(episodes.size());
    for (std::size_t first = 0; first < episodes.size(); first += at_once) {
      host_.check_stop();
      std::ranges::copy(count_part(episodes.part(first, at_once), pass, segments), counts.begin() + first);
    }
    return counts;
  }

  std::size_t capacity() const override {
    return on_.properties().multiprocessors * on_.properties().threads_per_multiprocessor;
  }

  /// Enough to fill the card twice, while segments stay long beside their lead-ins and one episode's rings fit.
  std::size_t segments_for(episode_rows episodes) const override {
    const std::size_t wanted = std::clamp<std::size_t>(2 * capacity() / round_up(episodes.size(), warp_size), 16, 4096);
    const std::size_t fitting = room() / 2 / automaton_bytes(episodes, scan_pass::exact);
    return std::max<std::size_t>(std::min<std::size_t>({wanted, fitting, starts_.size() / 256}), 2);
  }

 private:
  std::uint64_t room() const { return std::min(on_.memory().available(), first_reservation) / 4 * 3; }

  std::uint64_t automaton_bytes(episode_rows episodes, scan_pass pass) const {
    return ring_slots(episodes, pass) * sizeof(spike_index) + 2 * sizeof(segment_value);
  }

  std::size_t ring_slots(episode_rows episodes, scan_pass pass) const {
    return pass == scan_pass::exact ? (episodes.episode_size - 1) * depth_ : 0;
  }

  std::vector<std::uint32_t> count_part(episode_rows episodes, scan_pass pass, std::span<const segment> segments) {
    const std::size_t automata = episodes.size() * segments.size();
    const device_buffer<step> steps(episodes.steps, on_);
    const device_buffer<segment> parts(segments, on_);
    const device_buffer<spike_index> rings(automata * ring_slots(episodes, pass), on_);
    const device_buffer<std::uint32_t> counts(episodes.size(), on_);
    const scan_work work{spikes_,
                         steps.data(),
                         static_cast<std::uint32_t>(episodes.episode_size),
                         static_cast<std::uint32_t>(episodes.size()),
                         parts.data(),
                         {rings.data(), automata, depth_ - 1},
                         counts.data()};
    const scan_kernels kernels = pass == scan_pass::exact ? kernels_for<scan_pass::exact>(episodes.episode_size)
                                                          : kernels_for<scan_pass::relaxed>(episodes.episode_size);
    grid shape = grid_for(episodes.size(), scan_block_size);
    if (segments.size() == 1) {
      launch("counting with PTPE", kernels.one_thread, shape, on_.queue(), work);
      return counts.to_host();
    }

    // Each round settles at least one more segment of every episode, and nearly always all of them.
    shape.rows = segments.size();
    device_buffer<segment_value> before(automata, on_);
    device_buffer<segment_value> after(automata, on_);
    const device_buffer<std::uint32_t> changed(1, on_);
    counts.zero();
    launch("counting with MTPE", kernels.many_threads, shape, on_.queue(), work,
           merge_round{nullptr, before.data(), nullptr});
    do {
      host_.check_stop();
      changed.zero();
      launch("merging MTPE's segments", kernels.many_threads, shape, on_.queue(), work,
             merge_round{before.data(), after.data(), changed.data()});
      std::swap(before, after);
    } while (changed.to_host()[0] != 0);
    return counts.to_host();
  }

  device& on_;
  const job& host_;
  std::uint32_t depth_;
  device_buffer<std::uint32_t> channels_;
  device_buffer<spike_index> starts_;
  device_buffer<spike_range> predecessors_;
  scan_stream spikes_;
};

}  // namespace

std::unique_ptr<scanner> make_scanner(const event_stream& spikes, device& on, const job& host) {
  return std::make_unique<gpu_scanner>(spikes, on, host);
}

}  // namespace spikemine::gpu
