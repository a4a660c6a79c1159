#pragma once

#include <sys/types.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "core/connection.hpp"
#include "core/job.hpp"

namespace spikemine {

/// Runs a library that trusts what a file says of its own structure, in a copy of this process. If the library crashes,
/// hangs or runs away with memory, the next use of `link` throws `input_error`; after a stop it throws `interrupted`.
///
/// The child is a fork, so it has none of the other threads, and any lock that they held stays locked. Its work must
/// keep to the library, the allocator and its connection: no thread pool, callback, stream, iconv or CUDA. It has no
/// other open file, runs no signal or exit handler, leaves no core dump, and dies with the thread that made it.
class child_process {
 public:
  struct settings {
    /// For messages.
    std::string file;
    std::string library;
    /// The processor time that the child may take between one sign of life and the next. It may wait ten times as long.
    double patience_seconds = 2;
    /// What the child may allocate, if that much is free.
    std::uint64_t memory_bytes = 0;
    /// If set, it must call its argument, which forks, while holding the library's own lock.
    std::function<void(const std::function<void()>&)> under_lock;
    /// The child's first use of the library. Should that wait for a lock, another child is started.
    std::function<void()> prepare;
  };

  /// The child ends when `serve` returns or throws, and at the latest with this object.
  child_process(settings chosen, const std::function<void(connection&)>& serve, const job& work);
  child_process(const child_process&) = delete;
  child_process& operator=(const child_process&) = delete;
  ~child_process();

  connection& link();

  /// Ends the child, which gave an answer that makes no sense, and throws.
  [[noreturn]] void fail_garbled();

 private:
  /// False if the child was not ready in time.
  bool start(const std::function<void(connection&)>& serve, int patience_ms);
  void watch(connection::traffic event);
  /// Collects the child if it has ended.
  bool has_ended(int wait_flags);
  void end() noexcept;
  [[noreturn]] void fail_ended();
  [[noreturn]] void fail(std::string_view how);

  settings settings_;
  const job& work_;
  std::optional<connection> link_;
  /// 0 once the child is gone.
  pid_t child_ = 0;
  /// As `waitpid` gave it; it does not where SIGCHLD is ignored.
  int status_ = 0;
  std::exception_ptr failure_;
  /// Since the last sign of life: the stalls, the time that they took, and the child's processor time at the first.
  int stalls_ = 0;
  double waited_seconds_ = 0;
  double last_stall_seconds_ = 0;
  double busy_before_seconds_ = 0;
};

}  // namespace spikemine
