#include "bench/accuracy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>

#include "analysis/wiring.hpp"
#include "api/analyze.hpp"
#include "datasets/side_table.hpp"
#include "datasets/source.hpp"

namespace spikemine::bench {
namespace {

class accuracy_run {
 public:
  accuracy_run(const accuracy_benchmark& settings, backend& where) : settings_(settings), where_(where) {}

  void unconnected() {
    constexpr std::array names{"slow onset",     "sharp onset",   "refractory periods", "doublets",
                               "drifting rates", "unequal rates", "1 ms grid",          "duplicated unit"};
    std::uint64_t yielding = 0;
    for (std::size_t kind = 0; kind < names.size(); ++kind) yielding += count_yielding(names[kind], hazard(kind), 25);
    add("unconnected", "all of the above", "cultures with a finding", yielding, names.size() * scaled(25));
    count_yielding("a shared rhythm", hazard::shared_rhythm, 50);
    count_yielding("unequal burst latencies", hazard::unequal_latencies, 50);
    count_yielding("periodic stimuli", hazard::periodic_stimuli, 50);
    count_yielding("periodic stimuli, excluded", hazard::periodic_stimuli, 25, true);
  }

  void chains() {
    for (const int jitter_ms : {1, 2}) {
      const std::string name = fmt::format("jitter of {} ms either way", jitter_ms);
      std::uint64_t recovered = 0;
      std::uint64_t stray_links = 0;
      for_seeds(name, 100, [&](std::uint64_t seed) {
        const known_culture culture = planted_chains(jitter_ms * millisecond, seed);
        const analysis_result result = analyze_on(where_, culture.spikes, options_for({"links", "sequences"}));
        recovered += recovers_chains(result, culture) ? 1 : 0;
        stray_links += score_links(result, culture.excitatory, link_kind::excitatory).wrong;
      });
      add("chains", name, "both whole, and no stranger", recovered, scaled(100));
      add("chains", name, "links that are no step of a chain", stray_links, {});
    }
  }

  void simulated_wiring() {
    constexpr std::array names{"bursting culture",
                               "partly seen culture",
                               "sparse culture",
                               "spiking network",
                               "spiking network in bursts",
                               "spiking network with hubs",
                               "spiking network with few synapses",
                               "log-normal strengths",
                               "dense bursts"};
    for (std::size_t style = 0; style < names.size(); ++style) {
      const std::string name = names[style];
      std::vector<known_culture> cultures(scaled(10));
      where_.host().progress(name);
      where_.host().threads().for_each(cultures.size(), [&](std::size_t i, unsigned) {
        cultures[i] = wired_culture(network_style(style), settings_.first_seed + i);
      });
      score_wiring(name, cultures);
    }
  }

  void score_wiring(const std::string& name, std::span<const known_culture> cultures) {
    std::array<std::vector<link_score>, 2> scores;
    for (const known_culture& culture : cultures) {
      const analysis_result result = analyze_on(where_, culture.spikes, options_for({"links"}));
      scores[0].push_back(score_links(result, culture.excitatory, link_kind::excitatory));
      if (!culture.inhibitory.empty())
        scores[1].push_back(score_links(result, culture.inhibitory, link_kind::inhibitory));
    }
    for (const auto& [kind, all] : {std::pair("excitatory", scores[0]), {"inhibitory", scores[1]}}) {
      if (all.empty()) continue;
      link_score sum;
      for (const link_score& each : all)
        sum = {sum.right + each.right, sum.wrong + each.wrong, sum.missed + each.missed, sum.matthews + each.matthews};
      const std::string links = kind;
      add("wiring", name, links + ": Matthews correlation", sum.matthews / all.size(), {});
      if (all.size() > 1)
        add("wiring", name, links + ": its least", std::ranges::min(all, {}, &link_score::matthews).matthews, {});
      add("wiring", name, links + ": true links found", sum.right, sum.right + sum.missed);
      add("wiring", name, links + ": reported links that are false", sum.wrong, sum.right + sum.wrong);
    }
  }

  void real_recording(const std::string& name, const recording& spikes) {
    const known_culture planted = with_planted_links(spikes, settings_.first_seed);
    const link_score score = score_links(analyze_on(where_, planted.spikes, options_for({"links"})), planted.excitatory,
                                         link_kind::excitatory);
    add("recordings", name, "planted links found", score.right, score.right + score.missed);

    const auto halves = analysis::halves_of({{spikes.times().front(), spikes.times().back()}, {}});
    const auto links_in = [&](time_interval half) {
      analysis_options options = options_for({"links"});
      options.span = {half.from, half.to - 1};
      return analyze_on(where_, spikes, options).wells[0].links;
    };
    const auto [first, second, both] = analysis::compare_halves(links_in(halves[0]), links_in(halves[1]));
    add("recordings", name, "links of the first half that the second has", both, first);
    add("recordings", name, "links of the second half that the first has", both, second);
  }

  table rows{{"experiment", "case", "measure", "value", "of"}};

 private:
  analysis_options options_for(std::vector<std::string> steps) const {
    return {.alpha = settings_.alpha, .only = std::move(steps), .link_method = settings_.link_method};
  }

  std::uint64_t scaled(int usual) const { return std::max(1L, std::lround(usual * settings_.share)); }

  void for_seeds(const std::string& name, int usual, const auto& simulate) {
    for (std::uint64_t i = 0; i < scaled(usual); ++i) {
      where_.host().progress(fmt::format("{}: {} of {}", name, i + 1, scaled(usual)));
      simulate(settings_.first_seed + i);
    }
  }

  std::uint64_t count_yielding(const std::string& name, hazard kind, int usual, bool excluding = false) {
    std::uint64_t yielding = 0;
    for_seeds(name, usual, [&](std::uint64_t seed) {
      const known_culture culture = unconnected_culture(kind, seed);
      analysis_options options = options_for({"links", "sequences"});
      if (excluding) options.exclude_times = culture.stimuli;
      yielding += has_findings(analyze_on(where_, culture.spikes, options).wells[0]) ? 1 : 0;
    });
    add("unconnected", name, "cultures with a finding", yielding, scaled(usual));
    return yielding;
  }

  void add(const char* experiment, const std::string& name, const std::string& measure, table::cell value,
           table::cell of) {
    rows.rows.push_back({experiment, name, measure, std::move(value), std::move(of)});
  }

  const accuracy_benchmark& settings_;
  backend& where_;
};

}  // namespace

bool has_findings(const well_findings& found) {
  return analysis::count_trusted(found.sequences) + analysis::count_trusted(found.links) > 0;
}

bool recovers_chains(const analysis_result& result, const known_culture& culture) {
  std::size_t whole = 0;
  for (const significant_sequence& sequence : result.wells[0].sequences) {
    if (sequence.doubt != doubt_reason::none) continue;
    std::vector<std::string> labels(sequence.pattern.channels.size());
    std::ranges::transform(sequence.pattern.channels, labels.begin(),
                           [&](channel_id id) { return result.spikes.channels()[id].label; });
    const auto holds_all = [&](const std::vector<std::string>& chain) {
      return std::ranges::all_of(labels,
                                 [&](const std::string& label) { return std::ranges::count(chain, label) > 0; });
    };
    if (std::ranges::none_of(culture.chains, holds_all)) return false;
    whole += std::ranges::count(culture.chains, labels);
  }
  return whole == culture.chains.size();
}

link_score score_links(const analysis_result& result, const wiring& truth, link_kind kind) {
  const auto channels = result.spikes.channels();
  link_score score;
  for (const functional_link& link : result.wells[0].links) {
    if (link.kind != kind || link.doubt != doubt_reason::none) continue;
    ++(truth.contains({channels[link.source].label, channels[link.target].label}) ? score.right : score.wrong);
  }
  score.missed = truth.size() - score.right;
  const auto pairs = static_cast<double>(channels.size() * (channels.size() - 1));
  const auto reported = static_cast<double>(score.right + score.wrong);
  const auto real = static_cast<double>(truth.size());
  const double spread = std::sqrt(reported * real * (pairs - reported) * (pairs - real));
  score.matthews = spread > 0 ? (score.right * pairs - reported * real) / spread : 0;
  return score;
}

known_culture read_known_culture(const std::string& folder, const execution& how) {
  const datasets::side_table edges = datasets::read_side_table(folder + "/edges.csv", {"from", "to"});
  const auto from = edges.column("from");
  const auto to = edges.column("to");
  const auto weight = edges.column("weight");
  const std::string plain = folder + "/spikes.csv";
  known_culture culture{read_recording(datasets::is_there(plain) ? plain : plain + ".gz", {}, how).spikes};
  for (const datasets::side_table::row& row : edges.rows) {
    const bool inhibits = weight && row.cell(*weight).starts_with('-');
    (inhibits ? culture.inhibitory : culture.excitatory).emplace(row.cell(*from), row.cell(*to));
  }
  return culture;
}

table run_accuracy_benchmark(const accuracy_benchmark& settings, backend& where, const execution& how) {
  const auto wanted = [&](const char* name) {
    return settings.experiments.empty() || std::ranges::count(settings.experiments, name) > 0;
  };
  if (!settings.folders.empty() && !wanted("wiring")) throw input_error("a FOLDER needs the experiment wiring");
  std::vector<known_culture> known(settings.folders.size());
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = read_known_culture(settings.folders[i], how);
  if (settings.recordings.empty() == (std::ranges::count(settings.experiments, "recordings") > 0) &&
      !settings.experiments.empty())
    throw input_error("the experiment recordings and --recording need each other");
  std::vector<recording> real;
  for (const std::string& path : settings.recordings) {
    if (real.emplace_back(read_recording(path, {}, how).spikes).wells().size() > 1 || real.back().size() == 0)
      throw input_error(
          fmt::format("{}: --recording needs the spikes of one culture; choose a well with convert --well", path));
  }
  accuracy_run run(settings, where);
  if (wanted("unconnected")) run.unconnected();
  if (wanted("chains")) run.chains();
  if (wanted("wiring")) run.simulated_wiring();
  for (std::size_t i = 0; i < known.size(); ++i) {
    const std::string name = (std::filesystem::absolute(settings.folders[i]) / "").parent_path().filename();
    run.score_wiring(name, std::span(known).subspan(i, 1));
  }
  for (std::size_t i = 0; i < real.size(); ++i)
    run.real_recording(std::filesystem::path(settings.recordings[i]).filename(), real[i]);
  return std::move(run.rows);
}

}  // namespace spikemine::bench
