// spikemine-mpi: `analyze`, with a batch's recordings shared among the ranks.

#include <fmt/core.h>
#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "cli/analyze.hpp"
#include "cli/mpi/gpu_share.hpp"
#include "cli/mpi/hand_out.hpp"
#include "cli/program.hpp"
#include "core/job.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

struct place {
  int rank = 0;
  int rank_on_node = 0;
  int ranks_on_node = 1;
  /// Those that may run on one of its cores, itself included.
  unsigned ranks_on_cores = 1;
  /// Cores of the node that Open MPI could have given to a rank, and did not.
  int idle_cores = 0;
  /// Whether other ranks may be waiting for this one.
  bool awaited = true;
} here;

/// CUDA reads its variable when it starts, so it cannot be asked how many cards there are.
unsigned count_cards() {
  unsigned cards = 0;
  std::error_code none;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator("/dev", none)) {
    const std::string name = path.filename();
    cards +=
        name.starts_with("nvidia") && name.size() > 6 && name.find_first_not_of("0123456789", 6) == name.npos ? 1 : 0;
  }
  return cards;
}

void count_cores(MPI_Comm node) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(here.ranks_on_node);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
  here.ranks_on_cores = std::max<unsigned>(1, std::ranges::count_if(all, [&](cpu_set_t shared) {
                                             CPU_AND(&shared, &shared, &own);
                                             return CPU_COUNT(&shared) > 0;
                                           }));

  // Open MPI's launcher has all of the job's cores. That of a scheduler may have other jobs' too.
  cpu_set_t offered{};
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr || sched_getaffinity(getppid(), sizeof offered, &offered) != 0)
    return;
  for (const cpu_set_t& each : all) CPU_OR(&own, &own, &each);
  here.idle_cores = CPU_COUNT(&offered) - CPU_COUNT(&own);
}

void find_place() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &here.rank);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, here.rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &here.rank_on_node);
  MPI_Comm_size(node, &here.ranks_on_node);
  count_cores(node);
  MPI_Comm_free(&node);
  const char* variable = "CUDA_VISIBLE_DEVICES";
  setenv(variable, gpu_for_rank(std::getenv(variable), count_cards(), here.rank_on_node).c_str(), /*replace=*/1);
}

/// What the user left open is this rank's share of the node.
execution share_of_node(execution how) {
  if (how.threads == 0) how.threads = std::max(1U, usable_cores() / here.ranks_on_cores);
  if (how.memory_limit == 0) how.memory_limit = memory_budget_for(0, free_host_memory()) / here.ranks_on_node;
  return how;
}

void run(invocation& call) {
  if (const execution settings = call.where();
      here.rank == 0 && here.idle_cores > 0 && settings.threads == 0 && settings.on_warning) {
    settings.on_warning(fmt::format("mpirun has bound this rank to {}, and leaves {} idle; pass it --bind-to none",
                                    counted(usable_cores(), "core"), counted(here.idle_cores, "core")));
  }
  if (!is_batch(call.args())) {
    here.awaited = false;
    if (here.rank == 0) analyze_command().run(call);
    return;
  }
  analyze_batch(call, share_of_node(call.where()), [](batch& work) {
    const auto outcomes = hand_out(work);
    here.awaited = false;
    return outcomes ? std::optional(work.finish(*outcomes)) : std::nullopt;
  });
}

}  // namespace
}  // namespace spikemine::cli

int main(int argc, char** argv) {
  using namespace spikemine::cli;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  find_place();
  command analyze = analyze_command();
  analyze.example = "mpirun -n 8 --bind-to none spikemine-mpi analyze plates -o results";
  analyze.run = run;
  const int status = run_program({&analyze, 1}, std::vector<std::string>(argv + 1, argv + argc));
  if (status != 0 && here.awaited) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
}
