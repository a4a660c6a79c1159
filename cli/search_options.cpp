#include "cli/search_options.hpp"

#include <fmt/core.h>

#include "mining/engine_table.hpp"
#include "mining/episode_text.hpp"
#include "mining/level_wise.hpp"

namespace spikemine::cli {

option_list search_options(const std::string& default_gap) {
  return {{"gap", "LOW:HIGH", "delays between neighbours, in ms: LOW < delay <= HIGH; repeat for several", default_gap,
           true},
          {"min-count", "N", "the fewest occurrences, none overlapping, that make an episode frequent"},
          {"max-size", "K", "the most channels in an episode, up to 64"},
          {"repeats", "", "let a channel appear more than once in an episode"}};
}

mining_options read_search_options(const arguments& args) {
  mining_options options{.min_count = args.integer("min-count", 1).value_or(0),
                         .max_size = args.integer("max-size", 1, episode::max_size),
                         .repeats = args.given("repeats")};
  for (const std::string& gap : args.all("gap")) options.gaps.push_back(parse_gap(gap));
  return options;
}

option_list engine_options(std::uint64_t max_episodes) {
  std::string engines = "auto";
  for (const engine_traits& each : all_engines()) engines += fmt::format("|{}", each.name);
  return {{"max-episodes", "N", "give up when more than this are frequent", std::to_string(max_episodes)},
          {"engine", engines, "how to count; auto is lists, the fastest", "auto"},
          {"no-preelim", "", "ptpe, mtpe and hybrid: skip the first pass"}};
}

mining_options read_mine_options(const arguments& args) {
  args.require("gap", "give the delays to allow between neighbours in ms, such as --gap 0:5");
  args.require("min-count", "give the fewest occurrences worth reporting, such as --min-count 1000");
  mining_options options = read_search_options(args);
  options.max_episodes = *args.integer("max-episodes", 1);
  options.preelim = !args.given("no-preelim");
  options.engine = engine_named(*args.text("engine"));
  check_options(options);
  return options;
}

}  // namespace spikemine::cli
