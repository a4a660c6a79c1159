#pragma once

// The first pass of the lists engine: an upper bound on every candidate's count, from a product of bit matrices.
// docs/engines.md explains it.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mining/candidates.hpp"
#include "mining/event_stream.hpp"

namespace spikemine {

/// One channel's matrix of followers. It has a row for each of the channel's spikes, and a column for each frequent
/// pair that begins with the channel. A bit says that the pair's second channel fires in its window after that spike.
struct follower_matrix {
  /// In words of 64 bits: where the matrix begins in its piece, and the length of a row.
  std::uint64_t offset = 0;
  std::uint32_t row_words = 0;
  /// The first column's index among the pairs.
  std::uint32_t first_pair = 0;
  /// 0 if the channel is not in the piece.
  std::uint32_t columns = 0;
};

/// The matrices of as many channels as fit in memory together.
struct follower_piece {
  /// Rows longer than half of this many words are filled up to a multiple of it, which is a cache line.
  static constexpr std::uint32_t line_words = 8;

  /// By channel.
  std::vector<follower_matrix> matrices;
  std::uint64_t words = 0;

  bool holds(const family& stem) const { return matrices[stem.last.channel()].columns > 0; }
};

/// From the first column that the bound leaves to just after the last. Both are 0 if it leaves none.
struct alignas(8) column_range {
  std::uint32_t begin;
  std::uint32_t end;
};

/// A device's part in bounding one level.
class bit_matrices {
 public:
  virtual ~bit_matrices() = default;

  /// Makes the matrices of `piece`, which must outlive their use, in place of those before.
  virtual void load(const follower_piece& piece) = 0;

  /// For each of the `stems` that the piece holds, in order: the columns that are set in at least `min_count` of the
  /// rows at which an occurrence of the stem ends.
  virtual raw_vector<column_range> multiply(std::span<const family> stems) = 0;
};

/// A device's seconds for each unit of the bound's work.
struct bound_prices {
  /// However little there is to do.
  double start;
  /// For a spike of the stream, a spike in a window, and a byte of the followers' matrices.
  double spike;
  double visit;
  double byte;
  /// For a window that is visited, a spike of a stem's last channel, and an occurrence of a stem.
  double window;
  double row;
  double entry;
  /// For a word of followers at such an occurrence.
  double word;
};

/// How the bound is to be taken at one level.
class bound_plan {
 public:
  /// Nothing unless the bound, with `room` bytes for a piece, could save much of the `exact_seconds` that counting the
  /// level would take. With infinitely many of those it is always taken.
  static std::optional<bound_plan> make(const candidate_level& level, const event_stream& stream,
                                        const bound_prices& prices, double exact_seconds, std::uint64_t room);

  double seconds() const { return seconds_; }

  /// Narrows the level's families, in each piece where a sample of them says that it pays.
  void run(const candidate_level& level, bit_matrices& matrices, job& host) const;

 private:
  /// Of every channel that ends a stem and whose matrix fits; `offset` is within its own piece.
  std::vector<follower_matrix> matrices_;
  /// Each piece's last channel plus one, and its words.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> pieces_;
  double seconds_ = 0;
  /// The share of the stems' occurrences that it has to remove in order to pay.
  double break_even_ = 0;
};

}  // namespace spikemine
