#include "core/job.hpp"

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>

#include "core/machine.hpp"

namespace spikemine {

std::uint64_t memory_budget_for(std::uint64_t memory_limit, std::uint64_t free) {
  return memory_limit == 0 ? free / 5 * 4 : std::min(memory_limit, free / 20 * 19);
}

job::job(execution options)
    : options_(std::move(options)),
      memory_budget_(memory_budget_for(options_.memory_limit, free_host_memory())),
      threads_(options_.threads == 0 ? usable_cores() : options_.threads, options_.stop) {}

void job::renew_memory_budget() { memory_budget_ = memory_budget_for(options_.memory_limit, free_host_memory()); }

void job::check_stop() const {
  if (options_.stop.stop_requested()) throw interrupted();
}

void job::progress(std::string_view line) const {
  if (options_.on_progress) options_.on_progress(line);
  check_stop();
}

void job::warn(std::string_view message) const {
  if (options_.on_warning) options_.on_warning(message);
}

}  // namespace spikemine
