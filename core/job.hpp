#pragma once

#include <cstdint>
#include <string_view>

#include <spikemine/execution.hpp>

#include "core/thread_pool.hpp"

namespace spikemine {

/// What one call of the library has on the host: an `execution` with its defaults settled, and its threads.
class job {
 public:
  explicit job(execution options = {});

  thread_pool& threads() { return threads_; }

  /// Bytes of working memory that the call may take on the host, beyond its input.
  std::uint64_t memory_budget() const { return memory_budget_; }

  /// Measures the free memory again, for a job that was made before its input was read.
  void renew_memory_budget();

  /// Throws `interrupted` if a stop was requested. Long loops call this several times a second.
  void check_stop() const;

  /// Reports progress, and checks for a stop.
  void progress(std::string_view line) const;

  void warn(std::string_view message) const;

 private:
  execution options_;
  std::uint64_t memory_budget_;
  thread_pool threads_;
};

/// The budget on a device with `free` bytes: the user's limit, or else most of what is free.
std::uint64_t memory_budget_for(std::uint64_t memory_limit, std::uint64_t free);

}  // namespace spikemine
