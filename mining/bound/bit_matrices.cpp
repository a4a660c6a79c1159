#include "mining/bound/bit_matrices.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>

#include "core/arithmetic.hpp"
#include "mining/bound/bit_product.hpp"

namespace spikemine {
namespace {

/// Calls `visit(i, window)` for each of `spikes`. They lie far apart, so their windows, and what `by_spike` has for
/// those, are asked for well before.
void for_windows_of(std::span<const spike_index> spikes, const spike_range* windows, const std::uint32_t* by_spike,
                    auto visit) {
  constexpr std::size_t ahead = 8;
  for (std::size_t i = 0; i < spikes.size() + 2 * ahead; ++i) {
    if (i < spikes.size()) __builtin_prefetch(&windows[spikes[i]]);
    if (i - ahead < spikes.size()) __builtin_prefetch(by_spike + windows[spikes[i - ahead]].begin);
    if (i >= 2 * ahead) visit(i - 2 * ahead, windows[spikes[i - 2 * ahead]]);
  }
}

std::span<const spike_index> spikes_of(const event_stream& stream, std::uint32_t channel) {
  return std::span(stream.spike_of_row).subspan(stream.first_row[channel], stream.spikes_on(channel));
}

/// A bit for each spike, grouped by channel. Each channel begins a word.
struct bit_layout {
  bit_layout(const event_stream& stream, thread_pool& threads) : bit_of_spike(stream.times.size()) {
    for (std::uint32_t channel = 0; channel < stream.channel_count(); ++channel)
      first_word.push_back(first_word.back() + divide_up(stream.spikes_on(channel), 64));
    const std::size_t grain = divide_up(stream.times.size(), threads.size()) + 16 * stream.channel_count();
    threads.for_ranges(stream.times.size(), grain, [&](spike_index begin, spike_index end, unsigned) {
      std::vector<std::uint32_t> next_bit(stream.channel_count());
      for (std::uint32_t channel = 0; channel < next_bit.size(); ++channel) {
        const auto spikes = spikes_of(stream, channel);
        next_bit[channel] = 64 * first_word[channel] + (std::ranges::lower_bound(spikes, begin) - spikes.begin());
      }
      for (spike_index spike = begin; spike < end; ++spike) bit_of_spike[spike] = next_bit[stream.channels[spike]]++;
    });
  }

  std::span<std::uint64_t> part_of(std::span<std::uint64_t> bits, std::uint32_t channel) const {
    return bits.first(first_word[channel + 1]).subspan(first_word[channel]);
  }

  /// By channel, and for the end.
  std::vector<std::uint32_t> first_word{0};
  raw_vector<std::uint32_t> bit_of_spike;
};

/// Finds the spikes at which episodes can end. One thread's working memory.
class alignas(128) end_marker {
 public:
  end_marker(const list_index& index, const episode_tree& tree, const bit_layout& layout)
      : index_(index), tree_(tree), layout_(layout), path_(tree.size()) {}

  /// A bit for each spike of the last channel of an episode of two or more; valid until another of its level is asked.
  std::span<const std::uint64_t> ends_of(std::size_t level, std::uint32_t node) {
    siblings& held = path_[level];
    if (node < held.first_node || node >= held.end_node) mark_from(level, node);
    return layout_.part_of(held.bits, tree_[level][node].last.channel());
  }

 private:
  /// The spikes that follow one episode by one gap. Only the parts of the channels of these nodes were cleared first.
  struct siblings {
    std::uint32_t first_node = 0;
    std::uint32_t end_node = 0;
    raw_vector<std::uint64_t> bits;
  };

  void mark_from(std::size_t level, std::uint32_t first_node) {
    const episode_node& first = tree_[level][first_node];
    siblings& held = path_[level];
    if (held.bits.empty()) held.bits.resize(layout_.first_word.back(), 0);
    held.first_node = first_node;
    for (held.end_node = first_node; held.end_node < tree_[level].size(); ++held.end_node) {
      const episode_node& node = tree_[level][held.end_node];
      if (node.prefix != first.prefix || node.last.gap() != first.last.gap()) break;
      std::ranges::fill(layout_.part_of(held.bits, node.last.channel()), 0);
    }

    const auto spikes = spikes_of(index_.stream, tree_[level - 1][first.prefix].last.channel());
    if (level == 1) return mark_after(spikes, first.last.gap(), held.bits.data());
    const std::span<const std::uint64_t> ends = ends_of(level - 1, first.prefix);
    std::array<spike_index, 1024> some;
    for (std::size_t word = 0; word < ends.size();) {
      std::size_t size = 0;
      for (; word < ends.size() && size + 64 <= some.size(); ++word) {
        for (std::uint64_t bits = ends[word]; bits != 0; bits &= bits - 1)
          some[size++] = spikes[64 * word + std::countr_zero(bits)];
      }
      mark_after(std::span(some).first(size), first.last.gap(), held.bits.data());
    }
  }

  void mark_after(std::span<const spike_index> spikes, std::uint32_t gap, std::uint64_t* bits) const {
    const std::uint32_t* bit_of_spike = layout_.bit_of_spike.data();
    spike_index spike = 0;
    for_windows_of(spikes, index_.successors[gap].data(), bit_of_spike, [&](std::size_t, spike_range window) {
      for (spike = std::max(spike, window.begin); spike < window.end; ++spike)
        bits[bit_of_spike[spike] / 64] |= std::uint64_t{1} << bit_of_spike[spike] % 64;
    });
  }

  const list_index& index_;
  const episode_tree& tree_;
  const bit_layout& layout_;
  /// By level.
  std::vector<siblings> path_;
};

class cpu_bit_matrices final : public bit_matrices {
 public:
  cpu_bit_matrices(const list_index& index, const candidate_level& level, std::size_t threads, job& host)
      : index_(index),
        tree_(level.tree),
        min_count_(level.min_count),
        host_(host),
        layout_(index.stream, host.threads()),
        markers_(threads, end_marker(index, tree_, layout_)) {}

  void load(const follower_piece& piece) override {
    piece_ = &piece;
    if (piece.words > followers_.capacity()) followers_ = raw_vector<std::uint64_t>();
    followers_.clear();
    followers_.resize(piece.words);
    host_.threads().for_each(piece.matrices.size(), [&](std::size_t channel, unsigned) {
      if (piece.matrices[channel].columns > 0) mark_followers(channel);
    });
  }

  raw_vector<column_range> multiply(std::span<const family> stems) override {
    // A task ends with its last stem's siblings, so that no prefix's windows are visited twice.
    struct task_start {
      std::size_t stem;
      std::size_t result;
    };
    std::vector<task_start> starts{{0, 0}};
    const std::size_t least_stems = stems.size() / (64 * markers_.size());
    std::size_t results = 0;
    for (std::size_t i = 0; i < stems.size(); ++i) {
      if (i > starts.back().stem + least_stems && stems[i].prefix != stems[i - 1].prefix)
        starts.push_back({i, results});
      results += piece_->holds(stems[i]) ? 1 : 0;
    }
    starts.push_back({stems.size(), results});

    raw_vector<column_range> left(results);
    std::atomic<std::size_t> next_task = 0;
    host_.threads().on_every_worker([&](unsigned thread) {
      if (thread >= markers_.size()) return;
      for (std::size_t task = next_task++; task + 1 < starts.size(); task = next_task++) {
        std::size_t result = starts[task].result;
        for (const family& stem : stems.first(starts[task + 1].stem).subspan(starts[task].stem)) {
          if (!piece_->holds(stem)) continue;
          host_.check_stop();
          left[result++] = columns_reaching(min_count_, markers_[thread].ends_of(tree_.size() - 1, stem.node),
                                            piece_->matrices[stem.last.channel()], followers_.data());
        }
      }
    });
    return left;
  }

 private:
  /// A row is put together a byte to a column, since setting bits of one word in turn would make each wait.
  void mark_followers(std::uint32_t channel) {
    const follower_matrix& matrix = piece_->matrices[channel];
    const auto spikes = spikes_of(index_.stream, channel);
    const std::uint32_t* channels = index_.stream.channels.data();
    std::uint64_t* const rows = followers_.data() + matrix.offset;
    std::fill_n(rows, spikes.size() * matrix.row_words, 0);
    const auto pairs = std::span(tree_[1]).subspan(matrix.first_pair, matrix.columns);
    for (std::uint32_t first = 0, end = 0; first < pairs.size(); first = end) {
      const std::uint32_t gap = pairs[first].last.gap();
      // Channels that have no column set a byte beyond the last.
      const std::uint32_t spare = 64 * matrix.row_words;
      std::vector<std::uint32_t> column_of(index_.stream.channel_count(), spare);
      for (; end < pairs.size() && pairs[end].last.gap() == gap; ++end) column_of[pairs[end].last.channel()] = end;
      std::vector<std::uint8_t> fired(spare + 1);
      for_windows_of(spikes, index_.successors[gap].data(), channels,
                     [&, columns = column_of.data(), bytes = fired.data()](std::size_t row, spike_range window) {
                       if (window.begin == window.end) return;
                       mark_row(std::span(channels, window.end).subspan(window.begin), columns, bytes);
                       for (std::uint32_t word = first / 64; word <= (end - 1) / 64; ++word)
                         rows[row * matrix.row_words + word] |= take_word(bytes + 64 * word);
                     });
    }
  }

  static void mark_row(std::span<const std::uint32_t> channels, const std::uint32_t* column_of, std::uint8_t* fired) {
#pragma GCC unroll 4
    for (const std::uint32_t channel : channels) fired[column_of[channel]] = 1;
  }

  /// Packs 64 bytes of 0 or 1, and clears them.
  static std::uint64_t take_word(std::uint8_t* fired) {
    static_assert(std::endian::native == std::endian::little);
    std::array<std::uint64_t, 8> eights;
    std::memcpy(eights.data(), fired, sizeof(eights));
    std::memset(fired, 0, sizeof(eights));
    std::uint64_t word = 0;
    // The product has the lowest bit of each byte in its highest byte.
    for (std::size_t i = 0; i < eights.size(); ++i) word |= (eights[i] * 0x0102040810204080 >> 56) << 8 * i;
    return word;
  }

  const list_index& index_;
  const episode_tree& tree_;
  std::uint32_t min_count_;
  job& host_;
  bit_layout layout_;
  std::vector<end_marker> markers_;
  const follower_piece* piece_ = nullptr;
  raw_vector<std::uint64_t> followers_;
};

}  // namespace

std::uint64_t bit_matrices_bytes(const event_stream& stream, std::size_t stem_size, std::size_t threads) {
  const std::uint64_t words = stream.times.size() / 64 + stream.channel_count();
  return stream.times.size() * sizeof(std::uint32_t) + threads * (stem_size - 1) * words * sizeof(std::uint64_t);
}

std::unique_ptr<bit_matrices> make_bit_matrices(const list_index& index, const candidate_level& level,
                                                std::size_t threads, job& host) {
  return std::make_unique<cpu_bit_matrices>(index, level, threads, host);
}

}  // namespace spikemine
