#include "analysis/synchrony/sttc.hpp"

#include "core/arithmetic.hpp"
#include "core/random.hpp"

namespace spikemine::analysis {
namespace {

/// Shifts are counted in batches of about this size.
constexpr std::uint64_t batch_bytes = 16 << 20;

std::uint64_t shift_count(const well& culture, const analysis_options& options) {
  const auto fewest = static_cast<std::uint64_t>(std::ceil(1 / options.sttc_alpha));
  return options.sttc_shifts.value_or(
      std::clamp<std::uint64_t>(fewest, culture.is_large() ? 20 : 200, most_sttc_shifts));
}

/// A shift of b against a is the opposite shift of a against b. So they come in opposite pairs, and a pair gives two
/// surrogates. One is drawn from each of equal stretches of half the circle, which leave out the smallest shifts.
std::vector<tick> opposite_shifts(std::uint64_t count, tick length, const analysis_options& options) {
  const tick margin = std::min(length / 8, std::max(second, 4 * options.sttc_window));
  const std::uint64_t pairs = divide_up(count, 2U);
  const double stretch = (static_cast<double>(length) / 2 - static_cast<double>(margin)) / static_cast<double>(pairs);
  random_source random(options.seed);
  std::vector<tick> shifts;
  for (std::uint64_t pair = 0; pair < pairs; ++pair) {
    const tick shift = margin + static_cast<tick>((static_cast<double>(pair) + random.fraction()) * stretch);
    shifts.insert(shifts.end(), {shift, (length - shift) % length});
  }
  return shifts;
}

/// On a clock's grid, a window holds a whole number of its points. A shifted train is off the grid, and needs a window
/// as wide as those to coincide as often. On a fine grid that makes no difference.
tick window_for_shifts(tick window, tick grid) {
  return grid < window / 500 ? window : (window + grid / 20) / grid * grid + grid / 2;
}

class coefficients {
 public:
  coefficients(const tiled_well& tiled, std::span<const train> trains) : trains_(trains) {
    for (std::size_t channel = 0; channel < trains.size(); ++channel) {
      // Tiles and the circle hold both their ends, which makes each a tick longer than its span.
      tick covered = 0;
      for (const auto [from, to] : tiled.tiles_of(channel)) covered += to - from - 1;
      covered_.push_back(static_cast<double>(covered) / static_cast<double>(tiled.length - 1));
    }
  }

  /// From the counts for a shift of b, and for its opposite.
  double of(std::size_t a, std::size_t b, const std::uint32_t* counts, const std::uint32_t* opposite) const {
    return (half(a, b, counts) + half(b, a, opposite)) / 2;
  }

 private:
  double half(std::size_t tiled, std::size_t spiking, const std::uint32_t* counts) const {
    const double near = counts[tiled * trains_.size() + spiking] / static_cast<double>(trains_[spiking].size());
    return near == 1 ? 1 : (near - covered_[tiled]) / (1 - near * covered_[tiled]);
  }

  std::span<const train> trains_;
  std::vector<double> covered_;
};

/// Calls `visit(a, b, pair)` for a < b, in squares whose rows and columns both stay in the cache.
void for_each_pair(std::size_t channels, job& host, auto visit) {
  constexpr std::size_t side = 32;
  host.threads().for_ranges(channels, side, [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t first = 0; first < end; first += side) {
      for (std::size_t b = begin; b < end; ++b) {
        for (std::size_t a = first; a < std::min(first + side, b); ++a) visit(a, b, sttc_matrix::pair_number(a, b));
      }
    }
  });
}

}  // namespace

sttc_matrix find_sttc(const well& culture, const analysis_options& options, const tile_counter_maker& counter_for,
                      job& host) {
  std::optional<tiled_well> tiled(std::in_place, *culture.all_spikes, *culture.observed, options.sttc_window);
  const coefficients sttc(*tiled, culture.all_spikes->trains());
  std::unique_ptr<tile_counter> counter = counter_for(*tiled);
  const std::size_t channels = tiled->channel_count();
  const std::size_t square = channels * channels;
  sttc_matrix matrix{channels, shift_count(culture, options), options.sttc_alpha};
  matrix.values.resize(channels * (channels - 1) / 2);
  matrix.shifts_as_high.resize(matrix.values.size());

  std::vector<std::uint32_t> counts = counter->count(std::array<tick, 1>{});
  for_each_pair(channels, host, [&](std::size_t a, std::size_t b, std::size_t pair) {
    matrix.values[pair] = sttc.of(a, b, counts.data(), counts.data());
  });

  if (const tick window = window_for_shifts(options.sttc_window, culture.grid); window != options.sttc_window) {
    counter.reset();
    counter = counter_for(tiled.emplace(*culture.all_spikes, *culture.observed, window));
  }
  const std::vector<tick> shifts = opposite_shifts(matrix.shifts, tiled->length, options);
  const std::size_t batch = 2 * std::max<std::size_t>(1, batch_bytes / (2 * square * sizeof(std::uint32_t)));
  for (std::size_t first = 0; first < shifts.size(); first += batch) {
    counts = std::vector<std::uint32_t>();
    counts = counter->count(std::span(shifts).subspan(first, std::min(batch, shifts.size() - first)));
    for_each_pair(channels, host, [&](std::size_t a, std::size_t b, std::size_t pair) {
      for (std::size_t turn = 0; turn < batch && first + turn < matrix.shifts; ++turn) {
        if (sttc.of(a, b, &counts[turn * square], &counts[(turn ^ 1) * square]) >= matrix.values[pair])
          ++matrix.shifts_as_high[pair];
      }
    });
  }
  return matrix;
}

std::uint64_t sttc_bytes(const well& culture) {
  // A spike has a time and two copies of its tile. A pair has its results, and two reals each way in the graph.
  constexpr std::uint64_t tile_bytes_per_spike = 48;
  constexpr std::uint64_t bytes_per_pair = 42;
  const std::uint64_t channels = culture.all_spikes->trains().size();
  return culture.all_spikes->stream().size() * tile_bytes_per_spike + channels * channels / 2 * bytes_per_pair +
         std::min(batch_bytes, channels * channels * most_sttc_shifts * sizeof(std::uint32_t));
}

double sttc_seconds(const well& culture, const analysis_options& options) {
  constexpr double seconds_per_count = 1e-9;
  if (culture.observed->duration == 0 || culture.all_spikes->trains().size() > most_sttc_channels) return 0;
  // After a shift, a channel's tiles hold the share of all spikes that they cover of the time.
  double covered = 0;
  for (const train own : culture.all_spikes->trains()) {
    for (std::size_t i = 1; i < own.size(); ++i)
      covered += static_cast<double>(std::min(own[i] - own[i - 1], 2 * options.sttc_window));
  }
  const double counts = culture.all_spikes->stream().size() * covered / static_cast<double>(culture.observed->duration);
  return counts * static_cast<double>(shift_count(culture, options) + 1) * seconds_per_count;
}

}  // namespace spikemine::analysis
