#include "cli/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "cli/console.hpp"
#include "core/output_file.hpp"

namespace spikemine::cli {
namespace {

sem_t signalled;
std::atomic<int> received = 0;

/// A handler may not take locks, so it only wakes the thread below.
void on_signal(int number) {
  received = number;
  sem_post(&signalled);
  // The thread that wrote to a closed pipe holds no lock, and must not go on to report a failed write.
  if (number != SIGPIPE) return;
  while (true) pause();
}

[[noreturn]] void leave_on_signal() {
  while (sem_wait(&signalled) != 0) {
  }
  output_file::abandon_all();
  if (received != SIGPIPE) clear_progress();
  _exit(128 + received);
}

}  // namespace

void handle_signals() {
  sem_init(&signalled, 0, 0);
  std::thread(leave_on_signal).detach();
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) std::signal(number, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
  std::signal(SIGXFSZ, SIG_IGN);  // the write fails instead, with a message
}

}  // namespace spikemine::cli
