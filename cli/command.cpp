#include "cli/command.hpp"

namespace spikemine::cli {

command analyze_command();
command bench_accuracy_command();
command bench_compare_command();
command bench_crossover_command();
command bench_life_command();
command bench_mining_command();
command bench_snp_command();
command bench_split_command();
command bench_watch_command();
command compare_command();
command convert_command();
command count_command();
command devices_command();
command generate_command();
command info_command();
command mine_command();
command snp_convert_command();
command snp_explore_command();
command snp_generate_command();
command snp_matrix_command();
command snp_numbers_command();
command snp_check_command();
command snp_language_command();
command snp_accepts_command();
command snp_run_command();
command watch_command();

const std::vector<command>& all_commands() {
  static const std::vector<command> commands{
      analyze_command(),         compare_command(),        mine_command(),          count_command(),
      watch_command(),           info_command(),           convert_command(),       generate_command(),
      snp_run_command(),         snp_explore_command(),    snp_numbers_command(),   snp_check_command(),
      snp_language_command(),    snp_accepts_command(),    snp_matrix_command(),    snp_convert_command(),
      snp_generate_command(),    bench_accuracy_command(), bench_compare_command(), bench_mining_command(),
      bench_crossover_command(), bench_snp_command(),      bench_life_command(),    bench_split_command(),
      bench_watch_command(),     devices_command(),
  };
  return commands;
}

option threads_option() { return {"threads", "N", "CPU threads (default: every core)"}; }

option_list execution_options() {
  return {{"device", "auto|cpu|gpu", "where to compute; results are the same everywhere", "auto"},
          threads_option(),
          {"memory-limit", "SIZE", "working memory, such as 4G (default: 80% of what is free)"}};
}

option_list sharing_execution_options() {
  option_list options = execution_options();
  options.front().value += "|both";
  return options;
}

option_list result_options() {
  return {{"format", "table|csv|json", "default: a table on a terminal, JSON for a .json file, otherwise CSV"},
          {"output", "FILE", "write the result here instead of to standard output"}};
}

}  // namespace spikemine::cli
