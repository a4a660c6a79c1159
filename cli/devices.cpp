#include <fmt/core.h>

#include <spikemine/error.hpp>

#include "api/backend.hpp"
#include "cli/invocation.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

void run_devices(invocation& call) {
  table devices{{"device", "name", "processors", "architecture", "memory_mib"}};
  devices.rows.push_back({"cpu", processor_name(), std::uint64_t{usable_cores()}, "", free_host_memory() >> 20});
  std::string problem;
  try {
    for (const gpu::card& card : usable_gpus()) {
      devices.rows.push_back(
          {"gpu", card.name, card.multiprocessors, fmt::format("sm_{}", card.architecture), card.memory >> 20});
    }
  } catch (const device_error& failure) {
    problem = failure.what();
  }
  call.write_table("devices", devices);
  if (!problem.empty()) call.note(problem);
}

}  // namespace

command devices_command() {
  return {.name = "devices",
          .summary = "List the CPU and the GPUs that spikemine can use",
          .options = {result_options()},
          .example = "spikemine devices",
          .run = run_devices};
}

}  // namespace spikemine::cli
