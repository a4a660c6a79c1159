#include "bench/cultures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <tuple>

#include "bench/spiking_network.hpp"
#include "core/time_text.hpp"

namespace spikemine::bench {
namespace {

constexpr double ms = 1e-3;
constexpr tick sample_period = 40 * microsecond;

std::string label_of(std::size_t channel) { return std::to_string(channel + 1); }

recording recorded(const spike_trains& trains, tick grid = sample_period) {
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (channel_id id = 0; id < trains.size(); ++id) {
    channels.push_back({label_of(id)});
    for (const double time : trains[id]) times.push_back(std::llround(time * second / grid) * grid);
    ids.resize(times.size(), id);
  }
  return {std::move(channels), std::move(times), std::move(ids)};
}

struct burst_style {
  /// The time in which a burst's rate falls to a third.
  double decay = 0;
  /// Whether it starts at full rate, or takes as long to rise as to fall.
  bool sharp = false;
  double spikes_per_channel = 0;
  double longest_latency = 0;
};

/// Channels that fire at about their `activities` in hertz, and burst together every few seconds.
spike_trains bursting(std::span<const double> activities, const burst_style& style, double seconds, draws& random) {
  spike_trains trains(activities.size());
  std::vector<double> latencies(trains.size());
  for (std::size_t id = 0; id < trains.size(); ++id) {
    latencies[id] = random.uniform(0, style.longest_latency);
    random.at_random(activities[id], seconds, [&](double time) { trains[id].push_back(time); });
  }
  random.at_random(0.25, seconds, [&](double start) {
    const double spikes = style.spikes_per_channel * random.uniform(0.4, 1.6);
    for (std::size_t id = 0; id < trains.size(); ++id) {
      random.at_random(spikes * activities[id], 1, [&](double) {
        const double rise = style.sharp ? 0 : random.exponential(style.decay);
        trains[id].push_back(start + latencies[id] + rise + random.exponential(style.decay));
      });
    }
  });
  return trains;
}

void keep_apart(std::vector<double>& train, double refractory) {
  std::ranges::sort(train);
  train.erase(std::unique(train.begin(), train.end(), [&](double a, double b) { return b - a < refractory; }),
              train.end());
}

void add_doublets(std::vector<double>& train, draws& random) {
  const double interval = random.uniform(2.5 * ms, 5 * ms);
  for (std::size_t i = 0; i < train.size(); ++i) {  // a doublet's second spike may start another
    if (random.chance(0.35)) train.push_back(train[i] + interval + random.uniform(0, ms));
  }
}

void drift(std::vector<double>& train, double seconds, draws& random) {
  const double period = random.uniform(0.2, 2) * seconds;
  const double phase = random.uniform(0, 6.28);
  std::erase_if(train,
                [&](double time) { return random.chance(0.45 + 0.45 * std::sin(6.28 * time / period + phase)); });
}

/// Keeps spikes in step with a wave of 80% depth.
void entrain(std::vector<double>& train, double hertz, draws& random) {
  std::erase_if(train, [&](double time) { return random.chance(0.8 / 1.8 * (1 + std::sin(6.28 * hertz * time))); });
}

/// Every second, each channel may answer after a latency of its own.
std::vector<time_interval> stimulate(spike_trains& trains, double seconds, draws& random) {
  std::vector<time_interval> stimuli;
  for (tick start = second; in_seconds(start) < seconds; start += second)
    stimuli.push_back({start, start + 50 * millisecond});
  for (std::vector<double>& train : trains) {
    const double latency = random.uniform(3 * ms, 20 * ms);
    for (const time_interval& each : stimuli) {
      if (random.chance(0.6)) train.push_back(in_seconds(each.from) + latency + random.exponential(ms));
    }
  }
  return stimuli;
}

struct synapse {
  std::uint32_t target = 0;
  double delay = 0;
  /// The mean of what is added to the delay, which falls off as a synaptic potential does.
  double jitter = 0;
  /// 0 for an inhibitory one.
  double passes_on = 0;
  /// If not 0, the standard deviation of a normal draw that is added instead.
  double spread = 0;
};

/// Adds to `driven` the spikes that its links cause, and drops those that they stop.
spike_trains propagate(const spike_trains& driven, const std::vector<std::vector<synapse>>& synapses, draws& random) {
  enum class kind { spike, inhibition };
  using event = std::tuple<double, std::uint32_t, kind>;
  std::priority_queue<event, std::vector<event>, std::greater<>> events;
  for (std::uint32_t id = 0; id < driven.size(); ++id) {
    for (const double time : driven[id]) events.emplace(time, id, kind::spike);
  }
  spike_trains trains(driven.size());
  std::vector<double> inhibited_until(driven.size());
  while (!events.empty()) {
    const auto [time, id, what] = events.top();
    events.pop();
    if (what == kind::inhibition) {
      inhibited_until[id] = time + 6 * ms;
      continue;
    }
    if (!trains[id].empty() && time < trains[id].back() + 2 * ms) continue;
    if (time < inhibited_until[id] && random.chance(0.8)) continue;
    trains[id].push_back(time);
    for (const synapse& each : synapses[id]) {
      if (each.passes_on == 0) events.emplace(time + each.delay, each.target, kind::inhibition);
      if (!random.chance(each.passes_on)) continue;
      const double late = each.spread > 0 ? each.spread * random.normal() : random.exponential(each.jitter);
      events.emplace(time + std::max(each.delay + late, 0.0), each.target, kind::spike);
    }
  }
  return trains;
}

void add_link(known_culture& culture, std::size_t source, std::size_t target) {
  (is_inhibitory(source) ? culture.inhibitory : culture.excitatory).emplace(label_of(source), label_of(target));
}

known_culture spiking_culture(network_style style, std::uint64_t seed) {
  const bool few = style == network_style::spiking_with_few_synapses;
  const bool in_bursts = style != network_style::spiking;
  constexpr std::uint32_t observed = 60;
  draws random(seed);
  const spiking_network network({.neurons = 10 * observed,
                                 .targets_per_neuron = random.spread(12, 30) / (few ? 2.5 : 1),
                                 .longest_delay_ms = random.uniform(5, 20),
                                 .current_decay_ms = random.spread(0.3, 2),
                                 .noise_mv = in_bursts ? random.uniform(1.9, 2.2) : random.uniform(2.3, 2.6),
                                 .depression = random.uniform(0, 0.2),
                                 .hubs = style == network_style::spiking_with_hubs || (few && seed % 2 == 0)},
                                random);
  const double strength = network.strength_for(random.uniform(2, 4), random);
  spike_trains trains = network.run(strength, 60 * random.spread(10, 60), random);
  trains.resize(observed);
  known_culture culture{recorded(trains)};
  for (std::size_t source = 0; source < observed; ++source) {
    for (const auto& each : network.synapses()[source]) {
      if (each.target < observed) add_link(culture, source, each.target);
    }
  }
  return culture;
}

known_culture log_normal_culture(std::uint64_t seed) {
  constexpr std::uint32_t neurons = 40;
  draws random(seed);
  known_culture culture;
  spike_trains driven(neurons);
  std::vector<std::vector<synapse>> synapses(neurons);
  for (std::uint32_t source = 0; source < neurons; ++source) {
    random.at_random(3, 600, [&](double time) { driven[source].push_back(time); });
    for (std::uint32_t target = 0; target < neurons; ++target) {
      if (target == source || !random.chance(0.03)) continue;
      const double passes_on = std::min(0.08 * std::exp(random.normal()), 0.7);
      synapses[source].push_back({target, random.uniform(5 * ms, 15 * ms), 0, passes_on, 1.5 * ms});
      culture.excitatory.emplace(label_of(source), label_of(target));
    }
  }
  culture.spikes = recorded(propagate(driven, synapses, random));
  return culture;
}

}  // namespace

known_culture unconnected_culture(hazard kind, std::uint64_t seed) {
  constexpr double seconds = 180;
  draws random(mix(seed) + static_cast<int>(kind));
  std::vector<double> activities(30);
  for (double& each : activities) each = kind == hazard::unequal_rates ? random.spread(0.05, 5) : random.spread(0.5, 2);
  const bool sharp = kind == hazard::sharp_onset || (kind != hazard::slow_onset && seed % 2 == 0);
  const burst_style style{random.spread(10 * ms, 150 * ms), sharp, random.spread(5, 30),
                          kind == hazard::unequal_latencies ? 20 * ms : 0};
  spike_trains trains = bursting(activities, style, seconds, random);
  known_culture culture;
  if (kind == hazard::periodic_stimuli) culture.stimuli = stimulate(trains, seconds, random);
  for (std::vector<double>& train : trains) {
    if (kind == hazard::doublets) add_doublets(train, random);
    if (kind == hazard::shared_rhythm) entrain(train, 30 + seed % 8 * 10, random);
    if (kind == hazard::drift) drift(train, seconds, random);
    if (kind == hazard::doublets || kind == hazard::duplicated_unit) keep_apart(train, 2 * ms);
    if (kind == hazard::refractory) keep_apart(train, random.uniform(ms, 5 * ms));
  }
  if (kind == hazard::duplicated_unit) {
    trains.back().clear();
    for (const double time : trains[0]) {
      if (random.chance(0.8)) trains.back().push_back(time + random.uniform(0, 0.3 * ms));
    }
  }
  culture.spikes = recorded(trains, kind == hazard::millisecond_grid ? millisecond : sample_period);
  return culture;
}

known_culture planted_chains(tick jitter, std::uint64_t seed) {
  constexpr double seconds = 60;
  draws random(seed);
  spike_trains trains(26);
  for (std::vector<double>& train : trains) random.at_random(20, seconds, [&](double time) { train.push_back(time); });
  std::vector<std::size_t> unused(trains.size());
  std::iota(unused.begin(), unused.end(), 0);
  known_culture culture;
  for (const int size : {4, 7}) {
    std::vector<double> times(100);
    for (double& time : times) time = random.uniform(0, seconds - 0.1);
    std::vector<std::string>& chain = culture.chains.emplace_back();
    for (int member = 0; member < size; ++member) {
      std::swap(unused[random.below(unused.size())], unused.back());
      chain.push_back(label_of(unused.back()));
      if (member > 0) culture.excitatory.emplace(chain[member - 1], chain[member]);
      const double delay = random.uniform(3 * ms, 12 * ms);
      for (double& time : times) {
        trains[unused.back()].push_back(time);
        time += delay + in_seconds(jitter) * random.uniform(-1, 1);
      }
      unused.pop_back();
    }
  }
  culture.spikes = recorded(trains);
  return culture;
}

known_culture with_planted_links(const recording& real, std::uint64_t seed) {
  constexpr std::size_t most_links = 40;
  constexpr std::size_t fewest_spikes = 200;
  draws random(seed);
  const std::vector<std::size_t> counts = real.spike_counts();
  std::vector<channel_id> busy;
  for (channel_id id = 0; id < counts.size(); ++id) {
    if (counts[id] >= fewest_spikes) busy.push_back(id);
  }
  std::vector<tick> times(real.times().begin(), real.times().end());
  std::vector<channel_id> ids(real.channel_ids().begin(), real.channel_ids().end());
  known_culture culture;
  for (std::size_t link = 0; busy.size() > 1 && link < std::min(most_links, busy.size()); ++link) {
    std::swap(busy[link], busy[link + random.below(busy.size() - link)]);
    const channel_id target = busy[link];
    const channel_id source = busy[(link + 1 + random.below(busy.size() - 1)) % busy.size()];
    const synapse each{target, random.uniform(2 * ms, 15 * ms), random.uniform(0.3 * ms, 2 * ms),
                       random.uniform(0.04, 0.2)};
    for (std::size_t spike = 0; spike < real.size(); ++spike) {
      if (ids[spike] != source || !random.chance(each.passes_on)) continue;
      times.push_back(times[spike] +
                      std::llround((each.delay + random.exponential(each.jitter)) * second / sample_period) *
                          sample_period);
      ids.push_back(target);
    }
    culture.excitatory.emplace(real.channels()[source].label, real.channels()[target].label);
  }
  culture.spikes = {{real.channels().begin(), real.channels().end()}, std::move(times), std::move(ids)};
  return culture;
}

known_culture wired_culture(network_style style, std::uint64_t seed) {
  if (style == network_style::log_normal) return log_normal_culture(seed);
  if (style >= network_style::spiking && style != network_style::dense_bursts) return spiking_culture(style, seed);
  constexpr std::uint32_t observed = 40;
  const bool sparse = style == network_style::sparse;
  const std::uint32_t neurons = style == network_style::partly_seen ? 4 * observed : observed;
  draws random(seed);
  known_culture culture;
  std::vector<std::vector<synapse>> synapses(neurons);
  const auto connect = [&](std::uint32_t source, std::uint32_t target) {
    if (std::ranges::count(synapses[source], target, &synapse::target) > 0) return;
    const bool inhibits = is_inhibitory(source);
    const double delay = sparse ? random.uniform(ms, 4 * ms) : random.uniform(2 * ms, 15 * ms);
    synapses[source].push_back(
        {target, delay, random.uniform(0.3 * ms, 2 * ms), inhibits ? 0 : random.uniform(0.04, 0.2)});
    if (source < observed && target < observed) add_link(culture, source, target);
  };
  std::vector<double> activities(neurons);
  for (std::uint32_t source = 0; source < neurons; ++source) {
    activities[source] = random.spread(0.7, 3) / (sparse ? 2 : 1);
    for (std::uint32_t target = 0; target < neurons; ++target) {
      if (target == source || !random.chance(0.04)) continue;
      connect(source, target);
      if (sparse && random.chance(0.2)) connect(target, source);
    }
  }
  burst_style bursts{random.spread(60 * ms, 200 * ms), seed % 2 == 0, 6};
  if (style == network_style::partly_seen) bursts = {random.spread(20 * ms, 60 * ms), true, 6, 20 * ms};
  if (sparse) bursts = {random.spread(10 * ms, 30 * ms), seed % 2 == 0, 1};
  if (style == network_style::dense_bursts) bursts = {random.spread(60 * ms, 120 * ms), seed % 2 == 0, 20};
  spike_trains trains = propagate(bursting(activities, bursts, 600, random), synapses, random);
  trains.resize(observed);
  culture.spikes = recorded(trains);
  return culture;
}

}  // namespace spikemine::bench
