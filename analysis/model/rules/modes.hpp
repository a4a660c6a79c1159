#pragma once

// Shared modes. A rhythm, a stimulus or a burst that channels join in turn adds a term of low rank to the matrix of
// cross-spectra at each frequency, whereas links add a few large entries. This finds the former, and ignores the
// latter.

#include <cmath>

#include "analysis/model/rules/counts.hpp"

namespace spikemine::analysis::model {

/// A spectrum is a `far_row`: the real parts at these frequencies, in cycles per `far_width` bins, then the imaginary.
inline constexpr int frequencies = far_width / 2;
inline constexpr int most_modes = 12;
/// The modes are found among at most this many channels, and the others are regressed on those.
inline constexpr int most_references = 128;
/// An entry counts in full up to this many times the typical one.
inline constexpr float outlier_bound = 2.5F;

/// Takes a correlogram, less its slow level, to its spectrum. `transform` has a row for each lag.
HOST_DEVICE void take_spectrum(auto team, std::span<const far_row> transform, const auto& counts, float scale,
                               far_row& spectrum) {
  constexpr int block = 64;
  for (int first = 0; first < far_width; first += block) {
    team.template mix_rows<block>(
        far_lags, [&](int lag) { return static_cast<float>(counts[lag]); },
        [&](int lag) { return &transform[lag][first]; }, [&](int i, float sum) { spectrum[first + i] = sum * scale; });
  }
}

struct spectrum_task {
  using input = far_row;
  using output = far_row;
  struct workspace {};
  static constexpr int team_size = 64;

  std::span<const far_row> transform;

  void for_each_table(auto visit) { visit(transform); }

  HOST_DEVICE void operator()(auto team, workspace&, const input& counts, output& spectrum) const {
    take_spectrum(team, transform, counts, 1, spectrum);
  }
};

using reference_row = std::array<float, most_references>;

struct complex_row {
  reference_row real;
  reference_row imaginary;
};

/// Where the pair of references `first` < `second` is in a list of all such pairs.
HOST_DEVICE constexpr int place_of_pair(int first, int second) { return second * (second - 1) / 2 + first; }

/// Those at one frequency. Mode m adds loadings[m][i] times the conjugate of loadings[m][j] to the entry (i, j).
struct frequency_modes {
  int count = 0;
  std::array<complex_row, most_modes> loadings;
  /// The typical size of an entry once each mode is taken out.
  std::array<float, most_modes> noise;
  /// The first mode's eigenvalue over the largest that noise would give.
  float prominence = 0;
  /// Its imaginary part's energy over that of noise. Only unequal delays give it any.
  float stagger = 0;
};

/// A team owns one frequency, and takes modes from its matrix one at a time, by a power iteration that clips outliers.
struct mode_task {
  using input = int;
  using output = frequency_modes;
  struct workspace {
    std::array<complex_row, most_references> rest;
    std::array<complex_row, most_references> clipped;
    std::array<reference_row, most_references> sizes;
    complex_row vector;
    complex_row product;
    reference_row sums;
  };
  static constexpr int team_size = most_references;

  /// By `place_of_pair`.
  std::span<const far_row> spectra;
  /// For each reference, one over the root of its spike count.
  std::span<const float> scales;
  /// For each reference, 1 for the others with which it counts, and 0 for itself and those that are left out.
  std::span<const reference_row> weights;
  /// The sum of those.
  float entries = 0;
  int most = 0;
  /// How far the largest eigenvalue of noise strays beyond its limit for large matrices.
  float edge = 1;

  void for_each_table(auto visit) {
    visit(spectra);
    visit(scales);
    visit(weights);
  }

  HOST_DEVICE void operator()(auto team, workspace& work, const input& frequency, output& found) const {
    load(team, work, frequency);
    for (int tried = 0, kept = 0; tried < most; ++tried) {
      const estimate next = leading_mode(team, work);
      // The edge of the spectrum of a random matrix with such entries.
      const float bulk = next.scatter * std::sqrt(static_cast<float>(size()));
      const float prominence = next.eigenvalue / (edge * (2 * bulk + bulk * at_most(bulk, 1)) + tiny);
      const bool is_shared = !is_among_three(work.vector, next);
      if (kept == 0 && is_shared) describe(team, work, next, prominence, found);
      if (prominence <= 1) return;
      const float excess = prominence * prominence;
      const float length = std::sqrt(next.eigenvalue * std::sqrt(1 - 1 / (excess * excess)));
      complex_row& loading = is_shared ? found.loadings[kept] : work.product;
      team.each(width(), [&](int i) {
        loading.real[i] = work.vector.real[i] * length;
        loading.imaginary[i] = work.vector.imaginary[i] * length;
      });
      team.each(size(), width(), [&](int i, int j) {
        work.rest[i].real[j] -= outer_real(loading, i, j);
        work.rest[i].imaginary[j] -= outer_imaginary(loading, i, j);
      });
      if (!is_shared) continue;
      team.once([&] {
        found.noise[kept] = next.typical;
        found.count = kept + 1;
      });
      ++kept;
    }
  }

 private:
  static constexpr int block = 16;
  static constexpr float tiny = 1e-12F;

  struct estimate {
    float eigenvalue = 0;
    /// Of the entries that the mode leaves: a robust size, and their root mean square once clipped.
    float typical = 0;
    float scatter = 0;
  };

  HOST_DEVICE int size() const { return static_cast<int>(scales.size()); }
  HOST_DEVICE int width() const { return (size() + block - 1) / block * block; }

  HOST_DEVICE static float outer_real(const complex_row& u, int i, int j) {
    return u.real[i] * u.real[j] + u.imaginary[i] * u.imaginary[j];
  }
  HOST_DEVICE static float outer_imaginary(const complex_row& u, int i, int j) {
    return u.imaginary[i] * u.real[j] - u.real[i] * u.imaginary[j];
  }

  HOST_DEVICE void load(auto team, workspace& work, int frequency) const {
    team.each(size(), width(), [&](int i, int j) {
      const bool is_pair = i != j && j < size();
      const far_row& spectrum = spectra[!is_pair ? 0 : i < j ? place_of_pair(i, j) : place_of_pair(j, i)];
      const float scale = is_pair ? scales[i] * scales[j] : 0;
      work.rest[i].real[j] = spectrum[frequency] * scale;
      work.rest[i].imaginary[j] = spectrum[frequencies + frequency] * (i < j ? scale : -scale);
    });
  }

  /// Leaves the sum of each column in `work.sums`.
  HOST_DEVICE float total(auto team, workspace& work, auto term) const {
    team.template sum_rows<block>(size(), width(), term, [&](int j, float sum) { work.sums[j] = sum; });
    return sum_of(size(), [&](int j) { return work.sums[j]; });
  }

  /// The median of the `work.sizes` that count, to within 5%, by bisection of its logarithm.
  HOST_DEVICE float median_size(auto team, workspace& work) const {
    float log_median = 0;
    for (float step = 8; step > 0.05F; step /= 2) {
      const float bound = exp_of(log_median);
      const float above = total(team, work, [&](int i, int j) { return work.sizes[i][j] > bound ? 1.F : 0.F; });
      log_median += 2 * above > entries ? step : -step;
    }
    return exp_of(log_median);
  }

  /// Makes `work.clipped` the present estimate plus what that leaves of the matrix, with outliers drawn in: to the
  /// bound or, once `is_settled`, the further below it the larger they are. Entries that do not count are the
  /// estimate's.
  HOST_DEVICE void clip(auto team, workspace& work, estimate& mode, bool is_settled) const {
    const float eigenvalue = mode.eigenvalue;
    team.each(size(), width(), [&](int i, int j) {
      const float weight = weights[i][j];
      const float real = (work.rest[i].real[j] - eigenvalue * outer_real(work.vector, i, j)) * weight;
      const float imaginary = (work.rest[i].imaginary[j] - eigenvalue * outer_imaginary(work.vector, i, j)) * weight;
      work.clipped[i].real[j] = real;
      work.clipped[i].imaginary[j] = imaginary;
      work.sizes[i][j] = std::sqrt(real * real + imaginary * imaginary);
    });
    mode.typical = 1.2F * median_size(team, work);  // the root mean square, for complex normal noise
    const float bound = outlier_bound * mode.typical;
    team.each(size(), width(), [&](int i, int j) {
      const float share = bound / at_least(work.sizes[i][j], bound);
      const float kept = is_settled ? share * share : share;
      work.sizes[i][j] *= kept;
      work.clipped[i].real[j] = work.clipped[i].real[j] * kept + eigenvalue * outer_real(work.vector, i, j);
      work.clipped[i].imaginary[j] =
          work.clipped[i].imaginary[j] * kept + eigenvalue * outer_imaginary(work.vector, i, j);
    });
    const float energy = total(team, work, [&](int i, int j) { return work.sizes[i][j] * work.sizes[i][j]; });
    mode.scatter = std::sqrt(energy / entries);
  }

  /// `work.product` becomes `work.clipped` times `work.vector`. The matrix is Hermitian, so its rows serve as columns.
  HOST_DEVICE void multiply(auto team, workspace& work) const {
    const complex_row& u = work.vector;
    const auto& matrix = work.clipped;
    team.template sum_rows<block>(
        size(), width(),
        [&](int i, int j) { return matrix[i].real[j] * u.real[i] + matrix[i].imaginary[j] * u.imaginary[i]; },
        [&](int j, float sum) { work.product.real[j] = sum; });
    team.template sum_rows<block>(
        size(), width(),
        [&](int i, int j) { return matrix[i].real[j] * u.imaginary[i] - matrix[i].imaginary[j] * u.real[i]; },
        [&](int j, float sum) { work.product.imaginary[j] = sum; });
  }

  /// One step of the power iteration. The shift makes it seek the highest eigenvalue, and not the largest.
  HOST_DEVICE void iterate(auto team, workspace& work, float shift) const {
    multiply(team, work);
    team.each(width(), [&](int i) {
      work.product.real[i] += shift * work.vector.real[i];
      work.product.imaginary[i] += shift * work.vector.imaginary[i];
    });
    const float length = std::sqrt(sum_of(size(), [&](int i) { return outer_real(work.product, i, i); })) + tiny;
    team.each(width(), [&](int i) {
      work.vector.real[i] = work.product.real[i] / length;
      work.vector.imaginary[i] = work.product.imaginary[i] / length;
    });
  }

  /// Leaves its unit vector in `work.vector`.
  HOST_DEVICE estimate leading_mode(auto team, workspace& work) const {
    constexpr int passes = 5;
    estimate mode;
    team.each(width(), [&](int i) { work.vector.real[i] = work.vector.imaginary[i] = 0; });
    clip(team, work, mode, false);
    int longest = 0;
    for (int j = 1; j < size(); ++j) longest = work.sums[j] > work.sums[longest] ? j : longest;
    team.once([&] { work.vector.real[longest] = 1; });
    iterate(team, work, 0);
    const float shift = mode.scatter * std::sqrt(static_cast<float>(size()));
    for (int pass = 0; pass < passes; ++pass) {
      if (pass > 0) clip(team, work, mode, pass >= 2);
      for (int step = 0; step < (pass == 0 ? 8 : 3); ++step) iterate(team, work, shift);
      multiply(team, work);
      const auto term = [&](int i) {
        return work.vector.real[i] * work.product.real[i] + work.vector.imaginary[i] * work.product.imaginary[i];
      };
      mode.eigenvalue = at_least(sum_of(size(), term), 0);
    }
    return mode;
  }

  /// Two links in a row, or two from one source, have rank one as well. Whether a unit vector is like theirs: beyond
  /// three channels it has little, and no more than noise would give it.
  HOST_DEVICE bool is_among_three(const complex_row& vector, const estimate& mode) const {
    std::array<float, 3> largest{};
    for (int i = 0; i < size(); ++i) {
      float energy = outer_real(vector, i, i);
      for (float& each : largest) {
        const float less = at_most(energy, each);
        each = at_least(energy, each);
        energy = less;
      }
    }
    const float beyond = 1 - largest[0] - largest[1] - largest[2];
    const float noise = static_cast<float>(size() - 3) * mode.typical * mode.typical;
    return beyond < 0.1F && beyond * mode.eigenvalue * mode.eigenvalue < 3 * noise;
  }

  HOST_DEVICE void describe(auto team, workspace& work, const estimate& mode, float prominence, output& found) const {
    const float energy = total(team, work, [&](int i, int j) {
      const float part = mode.eigenvalue * outer_imaginary(work.vector, i, j);
      return part * part;
    });
    const float noise = static_cast<float>(size()) * mode.scatter * mode.scatter * (1 + mode.eigenvalue) + tiny;
    team.once([&] {
      found.prominence = prominence;
      found.stagger = prominence > 1 ? energy / noise : 0;
    });
  }
};

}  // namespace spikemine::analysis::model
