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
std::atomic<std::stop_source*> command_stopper = nullptr;
constexpr std::chrono::milliseconds time_to_stop{700};

/// A handler may not take locks, so it only wakes the thread below.
void on_signal(int number) {
  received = number;
  sem_post(&signalled);
  // The thread that wrote to a closed pipe holds no lock, and must not go on to report a failed write.
  if (number != SIGPIPE) return;
  while (true) pause();
}

[[noreturn]] void leave() {
  output_file::abandon_all();
  if (received != SIGPIPE) clear_progress();
  _exit(128 + received);
}

[[noreturn]] void leave_on_signal() {
  while (sem_wait(&signalled) != 0) {
  }
  if (std::stop_source* const stopper = command_stopper; stopper != nullptr && received != SIGPIPE) {
    stopper->request_stop();
    std::this_thread::sleep_for(time_to_stop);
  }
  leave();
}

}  // namespace

void handle_signals() {
  sem_init(&signalled, 0, 0);
  std::thread(leave_on_signal).detach();
  for (const int number : {SIGINT, SIGTERM, SIGPIPE}) std::signal(number, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
  std::signal(SIGXFSZ, SIG_IGN);  // the write fails instead, with a message
}

std::stop_token stop_on_signal() {
  static auto* const stopper = new std::stop_source;  // never destroyed: a signal may come while the process exits
  command_stopper = stopper;
  return stopper->get_token();
}

void leave_if_signalled() {
  if (received != 0) leave();
}

}  // namespace spikemine::cli
