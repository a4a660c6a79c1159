#include "mining/bound/bit_product.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "mining/bound/miss_counter.hpp"

// The compiler makes a copy of the product for each of these, and the loader picks one. Clang leaves out the
// constructors that such copies call.
#if defined(__x86_64__) && !defined(__clang__)
#define FOR_EACH_INSTRUCTION_SET [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define FOR_EACH_INSTRUCTION_SET
#endif

namespace spikemine {
namespace {

using cache_line [[gnu::vector_size(follower_piece::line_words * 8)]] = std::uint64_t;

/// The words of one strip of a matrix's columns.
template <class Word>
using strip_words = std::array<std::uint64_t, sizeof(Word) / sizeof(std::uint64_t)>;

/// Clears those of the columns `alive` that more than `allowed` of the rows at `ends` miss, and stops when none is
/// left. `strip` is the place of the first column in the first row.
template <class Word>
[[gnu::always_inline]] inline void drop_columns(strip_words<Word>& alive, std::span<const std::uint64_t> ends,
                                                std::uint32_t allowed, const std::uint64_t* strip,
                                                std::size_t row_words) {
  constexpr std::size_t block = miss_counter<Word>::block_rows;
  // Rows are fetched from memory while the next ones are looked for.
  constexpr std::size_t fetched_ahead = 64;
  alignas(Word) static constexpr strip_words<cache_line> ones{~0UL, ~0UL, ~0UL, ~0UL, ~0UL, ~0UL, ~0UL, ~0UL};
  Word columns;
  std::memcpy(&columns, alive.data(), sizeof(Word));
  miss_counter<Word> counter(columns, allowed);
  std::array<const std::uint64_t*, fetched_ahead + 64 + block> found;
  std::size_t size = 0;
  for (std::size_t word = 0; word < ends.size() && alive != strip_words<Word>{};) {
    for (; word < ends.size() && size < fetched_ahead; ++word) {
      for (std::uint64_t bits = ends[word]; bits != 0; bits &= bits - 1) {
        found[size] = strip + (64 * word + std::countr_zero(bits)) * row_words;
        __builtin_prefetch(found[size++]);
      }
    }
    while (word == ends.size() && size % block != 0) found[size++] = ones.data();
    std::size_t done = 0;
    const std::size_t still_on_their_way = word < ends.size() ? fetched_ahead / 2 : 0;
    for (; done + block + still_on_their_way <= size; done += block) {
      Word rows[block];
      for (std::size_t i = 0; i < block; ++i) std::memcpy(&rows[i], found[done + i], sizeof(Word));
      counter.add(rows);
    }
    size = std::copy(found.begin() + done, found.begin() + size, found.begin()) - found.begin();
    std::memcpy(alive.data(), &counter.alive(), sizeof(Word));
  }
}

template <class Word>
[[gnu::always_inline]] inline column_range columns_left(std::span<const std::uint64_t> ends, std::uint32_t allowed,
                                                        const follower_matrix& matrix, const std::uint64_t* piece) {
  column_range left{0, 0};
  strip_words<Word> alive;
  for (std::uint32_t first_word = 0; first_word < matrix.row_words; first_word += alive.size()) {
    for (std::uint32_t i = 0; i < alive.size(); ++i) {
      const std::uint32_t columns = matrix.columns - std::min(matrix.columns, 64 * (first_word + i));
      alive[i] = columns >= 64 ? ~0UL : (1UL << columns) - 1;
    }
    drop_columns<Word>(alive, ends, allowed, piece + matrix.offset + first_word, matrix.row_words);
    for (std::uint32_t i = 0; i < alive.size(); ++i) {
      if (alive[i] == 0) continue;
      if (left.end == 0) left.begin = 64 * (first_word + i) + std::countr_zero(alive[i]);
      left.end = 64 * (first_word + i) + std::bit_width(alive[i]);
    }
  }
  return left;
}

FOR_EACH_INSTRUCTION_SET
column_range multiply_row(std::uint32_t min_count, std::span<const std::uint64_t> ends, const follower_matrix& matrix,
                          const std::uint64_t* piece) {
  std::uint32_t rows = 0;
  for (const std::uint64_t word : ends) rows += std::popcount(word);
  if (rows < min_count) return {0, 0};
  if (matrix.row_words < follower_piece::line_words)
    return columns_left<std::uint64_t>(ends, rows - min_count, matrix, piece);
  return columns_left<cache_line>(ends, rows - min_count, matrix, piece);
}

}  // namespace

column_range columns_reaching(std::uint32_t min_count, std::span<const std::uint64_t> ends,
                              const follower_matrix& matrix, const std::uint64_t* piece) {
  return multiply_row(min_count, ends, matrix, piece);
}

}  // namespace spikemine
