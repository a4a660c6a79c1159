#include "analysis/model/paths.hpp"

#include <cassert>
#include <cmath>
#include <set>

namespace spikemine::analysis::model {
namespace {

void add_at(near_row& row, int lag, int direction, float pairs) {
  if (std::abs(lag) <= near_reach) row[place_of_lag(lag, direction)] += pairs;
}

}  // namespace

std::vector<channel_pair> joined_pairs(std::span<const channel_pair> links, std::uint32_t channels) {
  const std::size_t pairs = std::size_t{channels} * (channels - 1) / 2;
  const std::size_t most = std::max(pairs / 5, std::min(pairs / 2, std::size_t{2} * channels));
  std::set<channel_pair> reached;
  std::set<channel_pair> joined;
  for (std::vector<channel_pair> newest(links.begin(), links.end()); !newest.empty();) {
    std::set<channel_pair> more = joined;
    std::vector<channel_pair> longer;
    for (const auto [from, to] : newest) {
      if (from == to || !reached.insert({from, to}).second) continue;
      more.insert(in_order(from, to));
      for (const channel_pair link : links) {
        if (link.first == to) longer.push_back({from, link.second});
      }
    }
    if (more.size() > most) break;
    joined = std::move(more);
    newest = std::move(longer);
  }
  return {joined.begin(), joined.end()};
}

known_paths::known_paths(const stratum_spikes& spikes, std::span<const near_row> echoes)
    : spikes_(spikes), echoes_(echoes), links_from_(spikes.channel_count()), sources_of_(spikes.channel_count()) {}

void known_paths::add(channel_pair pair, int direction, lag_range lags, const near_row& excess) {
  const auto [source, target] = direction == 0 ? pair : channel_pair{pair.second, pair.first};
  assert(links_from_[source].empty() || links_from_[source].back().link.second < target);
  response& added = links_from_[source].emplace_back(response{{source, target}, lags});
  for (int lag = lags.first; lag <= lags.last; ++lag)
    added.per_spike[lag] = excess[place_of_lag(lag, direction)] / std::max(spikes_.spikes_on(source), 1U);
  sources_of_[target].push_back(source);
}

const known_paths::response* known_paths::find(std::uint32_t source, std::uint32_t target) const {
  const auto found = std::ranges::lower_bound(links_from_[source], channel_pair{source, target}, {}, &response::link);
  return found != links_from_[source].end() && found->link.second == target ? &*found : nullptr;
}

void known_paths::add_chains(std::uint32_t source, std::uint32_t target, int direction, near_row& added) const {
  const float spikes = spikes_.spikes_on(source);
  for (const response& first : links_from_[source]) {
    if (first.link.second == target) add_echoes(first, direction, added);
    const response* next = find(first.link.second, target);
    if (next == nullptr) continue;
    for (int a = first.lags.first; a <= first.lags.last; ++a) {
      for (int b = next->lags.first; b <= next->lags.last; ++b)
        add_at(added, a + b, direction, spikes * first.per_spike[a] * next->per_spike[b]);
    }
  }
}

/// A spike that a link caused also lies near the source's other spikes, and is followed by the target's. Within the
/// link's own lags, that is part of what was measured.
void known_paths::add_echoes(const response& link, int direction, near_row& added) const {
  const auto [source, target] = link.link;
  const auto others = [&](int lag) {
    return echoes_[source][near_reach + lag] + (lag > 0 ? echoes_[target][near_reach + lag] : 0);
  };
  const int within = (link.lags.last - link.lags.first) / 2;
  float measured_per_caused = 1;
  for (int b = -within; b <= within; ++b) measured_per_caused += std::max(others(b), 0.F);
  for (int a = link.lags.first; a <= link.lags.last; ++a) {
    const float caused = spikes_.spikes_on(source) * link.per_spike[a] / measured_per_caused;
    for (int b = -near_reach; b <= near_reach; ++b) {
      if (!link.lags.holds(a + b)) add_at(added, a + b, direction, caused * others(b));
    }
  }
}

near_row known_paths::between(channel_pair pair) const {
  near_row added{};
  add_chains(pair.first, pair.second, 0, added);
  add_chains(pair.second, pair.first, 1, added);
  for (const std::uint32_t source : sources_of_[pair.first]) {
    const response* to_second = find(source, pair.second);
    if (to_second == nullptr) continue;
    const response& to_first = *find(source, pair.first);
    for (int a = to_first.lags.first; a <= to_first.lags.last; ++a) {
      for (int b = to_second->lags.first; b <= to_second->lags.last; ++b)
        add_at(added, b - a, 0, spikes_.spikes_on(source) * to_first.per_spike[a] * to_second->per_spike[b]);
    }
  }
  return added;
}

}  // namespace spikemine::analysis::model
