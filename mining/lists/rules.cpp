#include "mining/lists/rules.hpp"

namespace spikemine {

family_totals totals_of(const episode_tree& tree, std::span<const family> families, std::uint32_t min_count) {
  constexpr std::size_t most_sampled = 1024;
  const std::size_t sampled = std::min(families.size(), most_sampled);
  family_totals totals{.stems = static_cast<double>(families.size())};
  const double weight = totals.stems / sampled;
  for (std::size_t i = 0; i < sampled; ++i) {
    const family& stem = families[families.size() * i / sampled];
    totals.candidates += weight * stem.size;
    totals.occurrences += weight * stem.count;
    totals.prefix_occurrences += tree.size() > 1 ? weight * tree[tree.size() - 2][stem.prefix].count : 0;
    totals.rows += weight * tree[0][stem.last.channel()].count;
    // The best candidate tends to lose a quarter of them.
    totals.occurrences_met += weight * std::min<double>(stem.count, 4.0 * allowed_lag(stem, min_count));
  }
  return totals;
}

}  // namespace spikemine
