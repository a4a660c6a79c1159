// Mining and counting.

#include <spikemine/error.hpp>
#include <spikemine/mine.hpp>

#include "mining/engine_table.hpp"
#include "mining/episode_text.hpp"
#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

constexpr std::size_t rows_between_checks = 1 << 16;

/// The columns of a table of episodes. They are filled without the GIL, as there may be millions of rows.
class episode_columns {
 public:
  explicit episode_columns(const recording& spikes) : writer_(spikes) {}

  void add(const episode& sequence, std::uint64_t count) {
    writer_.write(sequence, name_);
    names_ += name_;
    name_ends_.push_back(names_.size());
    first_channels_.push_back(sequence.channels[0]);
    sizes_.push_back(std::ssize(sequence.channels));
    counts_.push_back(count);
  }

  nb::dict release(const run_report& run) && {
    nb::list names;
    for (std::size_t row = 0, start = 0; row < name_ends_.size(); start = name_ends_[row++]) {
      if (row % rows_between_checks == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
      names.append(to_python(std::string_view(names_).substr(start, name_ends_[row] - start)));
    }
    nb::dict columns;
    columns["first_channel"] = to_array(std::move(first_channels_));
    columns["episode"] = names;
    columns["size"] = to_array(std::move(sizes_));
    columns["count"] = to_array(std::move(counts_));
    columns["run"] = to_python(run);
    return columns;
  }

 private:
  episode_writer writer_;
  std::string name_;
  std::string names_;
  std::vector<std::size_t> name_ends_;
  std::vector<channel_id> first_channels_;
  std::vector<std::int64_t> sizes_;
  std::vector<std::int64_t> counts_;
};

nb::dict levels_of(std::span<const level_report> levels) {
  table rows{{"size", "candidates", "removed_by_preelim", "removed_by_count", "frequent", "engine", "seconds"}};
  for (const level_report& level : levels) {
    rows.rows.push_back({level.size, level.candidates, level.removed_by_preelim, level.removed_by_count, level.frequent,
                         level.engine, level.seconds});
  }
  return to_python(rows);
}

nb::dict mine_episodes(const recording& spikes, const nb::dict& given, nb::handle call) {
  const mining_options options = mining_options_from(given);
  episode_columns columns(spikes);
  run_report run;
  std::vector<level_report> levels;
  run_released(call, [&](const execution& where) {
    const mining_result result = mine(spikes, options, where);
    levels = result.levels;
    run = result.run;
    episode sequence;
    for (std::size_t row = 0; row < result.episodes.size(); ++row) {
      if (where.stop.stop_requested()) throw interrupted();
      result.episodes.get(row, sequence);
      columns.add(sequence, result.episodes.count(row));
    }
  });
  nb::dict found = std::move(columns).release(run);
  found["levels"] = levels_of(levels);
  return found;
}

std::vector<episode> parse_all(const std::vector<std::string>& texts, const recording& spikes) {
  std::vector<episode> episodes;
  for (const std::string& text : texts) {
    for (episode& in_well : parse_episode(text, spikes)) episodes.push_back(std::move(in_well));
  }
  return episodes;
}

nb::dict count_episodes(const recording& spikes, const std::vector<std::string>& texts, nb::handle call) {
  episode_columns columns(spikes);
  run_report run;
  run_released(call, [&](const execution& where) {
    const std::vector<episode> asked = parse_all(texts, spikes);
    const counting_result result = count(spikes, asked, where);
    run = result.run;
    for (std::size_t row = 0; row < asked.size(); ++row) columns.add(asked[row], result.counts[row]);
  });
  return std::move(columns).release(run);
}

/// For each episode: its text, its channels, and the times of its occurrences in nanoseconds.
nb::list find_occurrences(const recording& spikes, const std::vector<std::string>& texts, nb::handle call) {
  std::vector<episode> asked;
  std::vector<std::vector<tick>> times;
  run_released(call, [&](const execution& where) {
    asked = parse_all(texts, spikes);
    times = occurrences(spikes, asked, where);
  });
  nb::list found;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    found.append(
        nb::make_tuple(to_python(to_string(asked[i], spikes)), asked[i].channels, to_array(std::move(times[i]))));
  }
  return found;
}

}  // namespace

mining_options mining_options_from(const nb::dict& given) {
  mining_options options{.min_count = get<std::uint64_t>(given, "min_count"),
                         .max_size = get<std::optional<std::size_t>>(given, "max_size"),
                         .repeats = get<bool>(given, "repeats"),
                         .max_episodes = get<std::uint64_t>(given, "max_episodes"),
                         .engine = engine_named(get<std::string>(given, "engine")),
                         .preelim = get<bool>(given, "preelim")};
  for (const std::string& gap : get<std::vector<std::string>>(given, "gaps")) options.gaps.push_back(parse_gap(gap));
  return options;
}

void bind_episodes(nb::module_& module) {
  module.def("mine", mine_episodes);
  module.def("count", count_episodes);
  module.def("occurrences", find_occurrences);
}

}  // namespace spikemine::python
