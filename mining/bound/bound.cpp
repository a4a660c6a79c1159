#include "mining/bound/bound.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"

namespace spikemine {
namespace {

/// The sample needs the followers' matrices. Where it then says no, no more than this share of the time is lost.
constexpr double most_staked = 0.1;
/// A bound that costs more than this share of counting would have to remove nearly everything.
constexpr double highest_break_even = 0.7;
constexpr std::size_t sampled_stems = 32;

/// By channel, with no offsets yet.
std::vector<follower_matrix> follower_shapes(const episode_tree& tree) {
  std::vector<follower_matrix> shapes(tree[0].size());
  auto first = tree[1].begin();
  for (std::uint32_t channel = 0; channel < shapes.size(); ++channel) {
    const auto end = std::ranges::upper_bound(first, tree[1].end(), channel, {}, &episode_node::prefix);
    const auto columns = static_cast<std::uint32_t>(end - first);
    const std::uint32_t words = divide_up(columns, 64U);
    shapes[channel] = {
        .row_words = 2 * words > follower_piece::line_words ? round_up(words, follower_piece::line_words) : words,
        .first_pair = static_cast<std::uint32_t>(first - tree[1].begin()),
        .columns = columns};
    first = end;
  }
  return shapes;
}

/// Seconds to make the followers' matrices, to mark the stems' ends once, and to multiply the two.
struct bound_seconds {
  double followers = 0;
  double ends = 0;
  double product = 0;
};

bound_seconds estimate(const candidate_level& level, const event_stream& stream,
                       std::span<const follower_matrix> shapes, const bound_prices& prices) {
  const double window = stream.mean_window_spikes();
  const auto& prefixes = level.tree[level.tree.size() - 2];
  bound_seconds total{.followers = prices.start + prices.spike * stream.size()};
  std::vector<bool> is_priced(shapes.size());
  // An odd stride, as families often come in groups of an even size.
  const std::size_t stride = level.families.size() / 4096 * 2 + 1;
  for (std::size_t i = 0; i < level.families.size(); i += stride) {
    const family& stem = level.families[i];
    const std::uint32_t channel = stem.last.channel();
    const double rows = stream.spikes_on(channel);
    const double words = shapes[channel].row_words;
    total.product += stride * (prices.row * rows + stem.count * (prices.entry + prices.word * words));
    if (i == 0 || level.families[i - 1].prefix != stem.prefix || level.families[i - 1].last.gap() != stem.last.gap()) {
      // Episodes of several channels occur where the firing is dense.
      const double visits = level.tree.size() > 2 ? 2 * window : window;
      total.ends += stride * (prices.window + prices.visit * visits) * prefixes[stem.prefix].count;
    }
    if (is_priced[channel]) continue;
    is_priced[channel] = true;
    total.followers += rows * ((prices.window + prices.visit * window) * stream.gaps.size() + prices.byte * words * 8);
  }
  return total;
}

/// Leaves the family those of its steps that lie within `columns`.
void narrow_to(family& stem, column_range columns, const candidate_level& level, const follower_matrix& matrix) {
  if (columns.end == 0) {
    stem.size = 0;
    return;
  }
  const auto code_of = [&](std::uint32_t column) { return level.tree[1][matrix.first_pair + column].last.code; };
  const std::span<const step> steps = level.steps.subspan(stem.first_step, stem.size);
  const auto first = std::ranges::lower_bound(steps, code_of(columns.begin), {}, &step::code);
  const auto end = std::ranges::upper_bound(steps, code_of(columns.end - 1), {}, &step::code);
  stem.first_step += first - steps.begin();
  stem.size = end - first;
}

/// Of stems from all over the level, the share that the bound removes, each weighing as much as its count.
double share_removed(const candidate_level& level, const follower_piece& piece, bit_matrices& matrices) {
  std::vector<family> sample;
  auto next = level.families.begin();
  for (std::size_t i = 0; i < sampled_stems; ++i) {
    next = std::find_if(std::max(next, level.families.begin() + level.families.size() * i / sampled_stems),
                        level.families.end(), [&](const family& stem) { return piece.holds(stem); });
    if (next == level.families.end()) break;
    sample.push_back(*next++);
  }
  const raw_vector<column_range> left = matrices.multiply(sample);
  double removed = 0;
  double all = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    narrow_to(sample[i], left[i], level, piece.matrices[sample[i].last.channel()]);
    removed += sample[i].size == 0 ? sample[i].count : 0;
    all += sample[i].count;
  }
  return all > 0 ? removed / all : 0;
}

/// `left` has an entry for each family that the piece holds.
void narrow_all(const candidate_level& level, const follower_piece& piece, std::span<const column_range> left,
                thread_pool& threads) {
  constexpr std::size_t grain = 1 << 14;
  std::vector<std::size_t> held_before(divide_up(level.families.size(), grain) + 1);
  threads.for_ranges(level.families.size(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
    held_before[begin / grain + 1] = std::ranges::count_if(level.families.first(end).subspan(begin),
                                                           [&](const family& stem) { return piece.holds(stem); });
  });
  std::partial_sum(held_before.begin(), held_before.end(), held_before.begin());
  threads.for_ranges(level.families.size(), grain, [&](std::size_t begin, std::size_t end, unsigned) {
    std::size_t next = held_before[begin / grain];
    for (family& stem : level.families.first(end).subspan(begin)) {
      if (piece.holds(stem)) narrow_to(stem, left[next++], level, piece.matrices[stem.last.channel()]);
    }
  });
}

}  // namespace

std::optional<bound_plan> bound_plan::make(const candidate_level& level, const event_stream& stream,
                                           const bound_prices& prices, double exact_seconds, std::uint64_t room) {
  if (prices.start > most_staked * exact_seconds) return std::nullopt;
  const std::vector<follower_matrix> shapes = follower_shapes(level.tree);
  const bound_seconds parts = estimate(level, stream, shapes, prices);
  if (parts.followers > most_staked * exact_seconds || parts.ends + parts.product > highest_break_even * exact_seconds)
    return std::nullopt;

  bound_plan plan;
  plan.matrices_.resize(shapes.size());
  // Where the stems are the pairs themselves, nearly every channel that begins one also ends one.
  const bool are_pairs = level.tree.size() == 2;
  std::vector<char> ends_a_stem(shapes.size(), are_pairs ? 1 : 0);
  for (const family& stem : level.families.first(are_pairs ? 0 : level.families.size()))
    ends_a_stem[stem.last.channel()] = 1;
  const std::uint64_t most_words = room / sizeof(std::uint64_t);
  for (std::uint32_t channel = 0; channel < shapes.size(); ++channel) {
    const std::uint64_t words =
        round_up(std::uint64_t{shapes[channel].row_words} * stream.spikes_on(channel), follower_piece::line_words);
    if (ends_a_stem[channel] == 0 || words == 0 || words > most_words) continue;
    if (plan.pieces_.empty() || plan.pieces_.back().second + words > most_words) plan.pieces_.emplace_back();
    plan.matrices_[channel] = shapes[channel];
    plan.matrices_[channel].offset = plan.pieces_.back().second;
    plan.pieces_.back() = {channel + 1, plan.pieces_.back().second + words};
  }
  // The prefixes' windows are visited again for each piece.
  const double after_sample = (prices.start + parts.ends) * plan.pieces_.size() + parts.product;
  plan.seconds_ = parts.followers + after_sample;
  plan.break_even_ = after_sample / exact_seconds;
  if (plan.pieces_.empty() || plan.break_even_ > highest_break_even) return std::nullopt;
  return plan;
}

void bound_plan::run(const candidate_level& level, bit_matrices& matrices, job& host) const {
  std::uint32_t first_channel = 0;
  for (const auto& [end_channel, words] : pieces_) {
    host.check_stop();
    follower_piece piece{std::vector<follower_matrix>(matrices_.size()), words};
    std::copy(matrices_.begin() + first_channel, matrices_.begin() + end_channel,
              piece.matrices.begin() + first_channel);
    first_channel = end_channel;
    matrices.load(piece);
    if (share_removed(level, piece, matrices) < break_even_) continue;
    narrow_all(level, piece, matrices.multiply(level.families), host.threads());
  }
}

}  // namespace spikemine
