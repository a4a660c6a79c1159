#include "core/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <new>
#include <system_error>
#include <utility>

#include <spikemine/error.hpp>

#include "core/machine.hpp"

namespace spikemine {
namespace {

/// The child's exit status when an allocation failed.
constexpr int out_of_memory = 12;
/// The first descriptor after the standard three, and in the child its socket.
constexpr int first_free_descriptor = 3;

/// 0 if the clock cannot be read.
double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double processor_seconds_of(pid_t process) {
  clockid_t clock{};
  return clock_getcpuclockid(process, &clock) == 0 ? seconds_on(clock) : 0;
}

/// Neither end takes the place of a standard stream that was closed. Gives `errno`, or 0.
int open_sockets(std::array<int, 2>& ends) {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
  for (int& end : ends) {
    if (end < first_free_descriptor) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, first_free_descriptor)));
  }
  if (ends[0] >= 0 && ends[1] >= 0) return 0;
  close(std::max(ends[0], ends[1]));
  return EMFILE;
}

/// An inherited descriptor would keep a lock held, or a pipe open, after the parent has let go of it.
void keep_only(int socket) {
  dup2(socket, first_free_descriptor);
  bool are_closed = false;
#ifdef SYS_close_range
  are_closed = syscall(SYS_close_range, first_free_descriptor + 1, ~0U, 0) == 0;
#endif
  constexpr long most_descriptors = 1 << 16;
  const long end = are_closed ? 0 : std::min(sysconf(_SC_OPEN_MAX), most_descriptors);
  for (int descriptor = first_free_descriptor + 1; descriptor < end; ++descriptor) close(descriptor);
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (dup2(nowhere, standard) < 0) close(standard);
  }
}

void lower_limit(decltype(RLIMIT_AS) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

/// Signals stay blocked, so that Ctrl-C is the parent's business alone. A fault ends the child all the same.
void isolate(pid_t parent, int socket, std::uint64_t allowance) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  std::set_terminate([] { _exit(1); });
  std::set_new_handler(nullptr);
  prctl(PR_SET_DUMPABLE, 0);  // a core that is piped to a program ignores the limit
  lower_limit(RLIMIT_CORE, 0);
  // Measured here, since a thread that starts CUDA may map many gigabytes just before the fork.
  if (const std::uint64_t mapped = address_space_in_use(); mapped > 0) lower_limit(RLIMIT_AS, mapped + allowance);
  keep_only(socket);
}

[[noreturn]] void run_child(const std::function<void()>& prepare, const std::function<void(connection&)>& serve) {
  std::optional<connection> link;  // never closed, so that the parent hears of the end only when there is a status
  try {
    connection& parent = link.emplace(first_free_descriptor, [](connection::traffic event) {
      if (event == connection::traffic::closed) _exit(0);
    });
    if (prepare) prepare();
    parent.send_number(0);
    parent.flush();
    serve(parent);
    parent.flush();
  } catch (const std::bad_alloc&) {
    _exit(out_of_memory);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

child_process::child_process(settings chosen, const std::function<void(connection&)>& serve, const job& work)
    : settings_(std::move(chosen)), work_(work) {
  constexpr int first_patience_ms = 250;
  constexpr int last_patience_ms = 16'000;
  try {
    for (int patience_ms = first_patience_ms; patience_ms <= last_patience_ms; patience_ms *= 2) {
      if (start(serve, patience_ms)) return;
      end();
    }
  } catch (...) {
    end();
    throw;
  }
  throw limit_error(
      fmt::format("{}: the process that runs the {} library did not start; try again on a less busy machine",
                  settings_.file, settings_.library));
}

child_process::~child_process() { end(); }

bool child_process::start(const std::function<void(connection&)>& serve, int patience_ms) {
  const auto fail_to_start = [&](int cause) {
    throw limit_error(
        fmt::format("{}: cannot start a process for the {} library ({}); free some memory or raise ulimit",
                    settings_.file, settings_.library, std::generic_category().message(cause)));
  };
  // An allocator reserves address space that it does not use: glibc 128 MiB at a time for a thread.
  constexpr std::uint64_t reserve = 256 << 20;
  const std::uint64_t allowance = reserve + std::min(settings_.memory_bytes, free_host_memory());
  std::array<int, 2> ends{};
  if (const int cause = open_sockets(ends); cause != 0) fail_to_start(cause);
  link_.emplace(ends[0], [this](connection::traffic event) { watch(event); });

  const pid_t parent = getpid();
  int cause = 0;
  const std::function<void()> fork_child = [&] {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t forked = fork();
    if (forked == 0) {
      isolate(parent, ends[1], allowance);
      run_child(settings_.prepare, serve);
    }
    cause = errno;
    child_ = std::max(forked, 0);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  };
  if (settings_.under_lock) {
    settings_.under_lock(fork_child);
  } else {
    fork_child();
  }
  close(ends[1]);
  if (child_ == 0) fail_to_start(cause);

  constexpr int step_ms = 50;
  for (int waited_ms = 0; waited_ms < patience_ms; waited_ms += step_ms) {
    work_.check_stop();
    pollfd ready{.fd = ends[0], .events = POLLIN};
    if (poll(&ready, 1, step_ms) <= 0) continue;
    link_->receive_number();
    return true;
  }
  return false;
}

connection& child_process::link() {
  if (failure_) std::rethrow_exception(failure_);
  return *link_;
}

void child_process::watch(connection::traffic event) {
  work_.check_stop();
  if (event == connection::traffic::moved) {
    stalls_ = 0;
    return;
  }
  // A process that another thread forked may hold the child's end open, so silence can be death too.
  if (event == connection::traffic::closed || child_ == 0) fail_ended();
  if (has_ended(WNOHANG)) return;  // what it sent last is still to be received

  // Processor time does not pass on a machine that is busy or asleep, and a long stall is the parent's own suspension.
  constexpr double longest_stall_seconds = 0.1;
  constexpr double waiting_factor = 10;
  const double now = seconds_on(CLOCK_MONOTONIC);
  const double busy = processor_seconds_of(child_);
  if (stalls_++ == 0) {
    waited_seconds_ = 0;
    busy_before_seconds_ = busy;
  } else {
    waited_seconds_ += std::min(now - last_stall_seconds_, longest_stall_seconds);
  }
  last_stall_seconds_ = now;
  if (busy - busy_before_seconds_ > settings_.patience_seconds ||
      waited_seconds_ > waiting_factor * settings_.patience_seconds) {
    fail("made no progress");
  }
}

bool child_process::has_ended(int wait_flags) {
  if (child_ == 0) return true;
  pid_t found = 0;
  do {
    found = waitpid(child_, &status_, wait_flags);
  } while (found < 0 && errno == EINTR);
  if (found != 0) child_ = 0;
  return child_ == 0;
}

void child_process::end() noexcept {
  // Where others collect children, the number of one that has ended may be another process's by now.
  if (has_ended(WNOHANG)) return;
  kill(child_, SIGKILL);
  has_ended(0);
}

void child_process::fail_ended() {
  end();
  const bool lacked_memory = WIFEXITED(status_) && WEXITSTATUS(status_) == out_of_memory;
  fail(lacked_memory ? "asked for too much memory" : "failed");
}

void child_process::fail_garbled() { fail("failed"); }

void child_process::fail(std::string_view how) {
  end();
  failure_ = std::make_exception_ptr(
      input_error(fmt::format("{}: the {} library {} on this file, which must be damaged; copy or export it again",
                              settings_.file, settings_.library, how)));
  std::rethrow_exception(failure_);
}

}  // namespace spikemine
