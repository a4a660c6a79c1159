#include "cuda/events/bit_matrices.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "cuda/events/bit_rows.hpp"
#include "cuda/runtime/staging.hpp"

namespace spikemine::gpu {
namespace {

/// A round's rows take at most this many words. That keeps its kernels short, and lets the host plan the next
/// meanwhile.
constexpr std::uint64_t most_round_words = 128 << 20;

std::uint32_t words_for(const event_stream& spikes, std::uint32_t channel) {
  return divide_up(static_cast<std::uint32_t>(spikes.spikes_on(channel)), 32U);
}

/// Whether a later sibling can be in the `sibling_run` that `first` begins.
bool share_a_run(step first, step later) {
  return first.gap() == later.gap() && later.channel() - first.channel() < sibling_run::most_channels;
}

/// The rows of some stems and of all that they are built from. Stems are added in the tree's order, so a row that is
/// needed again is always the last of its level.
class row_plan {
 public:
  struct tier {
    std::vector<end_row> rows;
    std::vector<sibling_run> runs;
    std::uint32_t last_node = 0;
    /// Of the last run.
    std::uint32_t prefix = 0;
    step first_step{};
  };

  row_plan(const episode_tree& tree, const event_stream& spikes) : tree_(tree), spikes_(spikes), tiers_(tree.size()) {}

  void add(const family& stem) { add_row(tiers_.size() - 1, stem.prefix, stem.last); }

  void clear() {
    for (tier& each : tiers_) {
      each.rows.clear();
      each.runs.clear();
    }
    words_ = 0;
  }

  /// From the pairs up to the stems.
  std::span<const tier> tiers() const { return std::span(tiers_).subspan(1); }
  std::size_t stems() const { return tiers_.back().rows.size(); }
  std::uint64_t words() const { return words_; }

 private:
  end_row row_of(std::size_t level, std::uint32_t node) {
    if (level == 0) return {node, end_row::all_set};
    tier& own = tiers_[level];
    if (own.rows.empty() || own.last_node != node) add_row(level, tree_[level][node].prefix, tree_[level][node].last);
    own.last_node = node;
    return own.rows.back();
  }

  void add_row(std::size_t level, std::uint32_t prefix, step last) {
    tier& own = tiers_[level];
    if (own.runs.empty() || own.prefix != prefix || !share_a_run(own.first_step, last)) {
      own.runs.push_back({row_of(level - 1, prefix), last.gap(), static_cast<std::uint32_t>(own.rows.size()), 0});
      own.prefix = prefix;
      own.first_step = last;
    }
    ++own.runs.back().size;
    own.rows.push_back({last.channel(), static_cast<std::uint32_t>(words_)});
    words_ += words_for(spikes_, last.channel());
  }

  const episode_tree& tree_;
  const event_stream& spikes_;
  std::vector<tier> tiers_;
  std::uint64_t words_ = 0;
};

class gpu_bit_matrices final : public bit_matrices {
 public:
  gpu_bit_matrices(const event_stream& spikes, const list_index& index, const candidate_level& level, device& on,
                   job& host)
      : spikes_(spikes),
        index_(index.view()),
        tree_(level.tree),
        min_count_(level.min_count),
        on_(on),
        host_(host),
        ranks_(rank_spikes(index_, on)) {
    raw_vector<std::uint32_t> channels(tree_[1].size());
    host.threads().for_ranges(channels.size(), 1 << 15, [&](std::size_t begin, std::size_t end, unsigned) {
      for (std::size_t pair = begin; pair < end; ++pair) channels[pair] = tree_[1][pair].last.channel();
    });
    pair_channels_ = upload<std::uint32_t>(channels, on, host.threads());
  }

  void load(const follower_piece& piece) override {
    piece_ = &piece;
    followers_ = {};
    followers_ = device_buffer<std::uint32_t>(2 * piece.words, on_);
    followers_.zero();
    matrices_ = {};
    matrices_ = device_buffer<follower_matrix>(piece.matrices, on_);

    std::vector<sibling_run> runs;
    for (std::uint32_t channel = 0; channel < piece.matrices.size(); ++channel) {
      const follower_matrix& matrix = piece.matrices[channel];
      for (auto pairs = std::span(tree_[1]).subspan(matrix.first_pair, matrix.columns); !pairs.empty();) {
        const auto in_run = [&](const episode_node& pair) { return share_a_run(pairs[0].last, pair.last); };
        const auto size = static_cast<std::uint32_t>(std::ranges::partition_point(pairs, in_run) - pairs.begin());
        const auto first = static_cast<std::uint32_t>(pairs.data() - tree_[1].data());
        runs.push_back({{channel, end_row::all_set}, pairs[0].last.gap(), first, size});
        pairs = pairs.subspan(size);
      }
    }
    mark_followers(index_, device_buffer<sibling_run>(runs, on_).view(), pair_channels_.data(), followers(), on_);
  }

  raw_vector<column_range> multiply(std::span<const family> stems) override {
    const device_buffer<column_range> left(stems.size(), on_);
    // A stem's rows and runs also go to the device.
    const std::uint64_t words_per_stem = tree_.size() * (sizeof(end_row) + sizeof(sibling_run)) / 4;
    const std::uint64_t room = std::min(most_round_words, on_.memory().available() / 2 / sizeof(std::uint32_t));
    row_plan plan(tree_, spikes_);
    std::size_t done = 0;
    const auto run_round = [&] {
      host_.check_stop();
      run(plan, left.data() + done);
      done += plan.stems();
      plan.clear();
    };
    for (const family& stem : stems) {
      if (!piece_->holds(stem)) continue;
      plan.add(stem);
      if (plan.words() + plan.stems() * words_per_stem >= room) run_round();
    }
    if (plan.stems() > 0) run_round();
    raw_vector<column_range> found(done);
    copy(left.data(), std::span(found), on_.queue());
    on_.queue().synchronize();
    return found;
  }

 private:
  follower_view followers() const { return {matrices_.data(), followers_.data()}; }

  void run(const row_plan& plan, column_range* left) {
    const device_buffer<std::uint32_t> ends(plan.words(), on_);
    ends.zero();
    for (const row_plan::tier& each : plan.tiers()) {
      const device_buffer<end_row> rows(each.rows, on_);
      const device_buffer<sibling_run> runs(each.runs, on_);
      mark_ends(index_, runs.view(), rows.data(), ranks_.data(), ends.data(), on_);
      if (&each == &plan.tiers().back())
        multiply_rows(index_, rows.view(), ends.data(), followers(), min_count_, left, on_);
    }
  }

  const event_stream& spikes_;
  list_index_view index_;
  const episode_tree& tree_;
  std::uint32_t min_count_;
  device& on_;
  job& host_;
  device_buffer<std::uint32_t> ranks_;
  device_buffer<std::uint32_t> pair_channels_;
  const follower_piece* piece_ = nullptr;
  device_buffer<follower_matrix> matrices_;
  device_buffer<std::uint32_t> followers_;
};

}  // namespace

std::uint64_t bit_matrices_bytes(const event_stream& spikes, const candidate_level& level) {
  std::uint64_t longest_row = 0;
  for (std::uint32_t channel = 0; channel < spikes.channel_count(); ++channel)
    longest_row = std::max<std::uint64_t>(longest_row, words_for(spikes, channel));
  // A round may pass its half of the free memory by one stem.
  const std::uint64_t one_stem = level.tree.size() * (4 * longest_row + sizeof(end_row) + sizeof(sibling_run));
  return spikes.times.size() * sizeof(std::uint32_t) + spikes.channel_count() * sizeof(follower_matrix) +
         level.tree[1].size() * (sizeof(std::uint32_t) + sizeof(sibling_run)) +
         level.families.size() * sizeof(column_range) + 2 * one_stem;
}

std::unique_ptr<bit_matrices> make_bit_matrices(const event_stream& spikes, const list_index& index,
                                                const candidate_level& level, device& on, job& host) {
  return std::make_unique<gpu_bit_matrices>(spikes, index, level, on, host);
}

}  // namespace spikemine::gpu
