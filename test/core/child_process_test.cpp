#include "core/child_process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using namespace std::chrono_literals;

child_process::settings impatient() {
  return {.file = "x.h5", .library = "test", .patience_seconds = 0.05, .memory_bytes = 1 << 20};
}

child_process::settings patient() { return {.file = "x.h5", .library = "test", .patience_seconds = 30}; }

void wait_for_ever(connection&) {
  while (true) pause();
}

void spin(connection&) {
  while (true) getppid();
}

bool is_gone(pid_t process) { return kill(process, 0) != 0; }

std::string failure_of(const child_process::settings& settings, const std::function<void(connection&)>& serve) {
  const job work;
  return message_of([&] { child_process(settings, serve, work).link().receive_number(); });
}

TEST_CASE("a child answers with texts of any length, and is gone with its owner", "[core]") {
  const job work;
  const std::string text = std::string(3 << 20, 'a') + 'b';
  pid_t process = 0;
  {
    const auto echo = [](connection& parent) {
      parent.send_number(getpid());
      while (true) parent.send_text(parent.receive_text() + '!');
    };
    child_process child(patient(), echo, work);
    process = child.link().receive_number();
    for (const std::string& sent : {std::string(), text}) {
      child.link().send_text(sent);
      CHECK((child.link().receive_text() == sent + '!'));
    }
    CHECK_FALSE(is_gone(process));
  }
  CHECK(is_gone(process));
}

TEST_CASE("a child that crashes is bad input, whether or not SIGCHLD is ignored", "[core]") {
  const auto before = std::signal(SIGCHLD, GENERATE(true, false) ? SIG_IGN : SIG_DFL);
  CHECK_THAT(failure_of(patient(), [](connection&) { std::abort(); }), contains("x.h5: the test library failed"));
  CHECK_THAT(failure_of(patient(), [](connection&) { raise(SIGKILL); }), contains("failed"));
  CHECK_THAT(failure_of(patient(), [](connection&) { throw std::runtime_error("?"); }), contains("failed"));
  std::signal(SIGCHLD, before);
}

TEST_CASE("a child that spins or waits is ended, but not while it shows progress", "[core]") {
  CHECK_THAT(failure_of(impatient(), spin), contains("made no progress"));
  CHECK_THAT(failure_of(impatient(), wait_for_ever), contains("made no progress"));
  const job work;
  constexpr std::uint64_t steps = 8;
  const auto plod = [](connection& parent) {
    for (std::uint64_t step = 0; step < steps; ++step) {
      std::this_thread::sleep_for(80ms);
      parent.send_number(step);
      parent.flush();
    }
  };
  child_process child(impatient(), plod, work);
  for (std::uint64_t step = 0; step < steps; ++step) CHECK(child.link().receive_number() == step);
}

TEST_CASE("a child cannot run away with memory", "[core]") {
  const auto hoard = [](connection& parent) {
    const std::string hoarded(std::size_t{2} << 30, 'a');
    parent.send_text(hoarded.substr(0, 1));
  };
  child_process::settings settings = patient();
  settings.memory_bytes = 1 << 20;
  CHECK_THAT(failure_of(settings, hoard), contains("must be damaged"));
}

TEST_CASE("a stop ends the wait for a child, and the child", "[core]") {
  std::stop_source stopper;
  const job work({.stop = stopper.get_token()});
  pid_t process = 0;
  {
    const auto hang = [](connection& parent) {
      parent.send_number(getpid());
      parent.flush();
      spin(parent);
    };
    child_process child(patient(), hang, work);
    process = child.link().receive_number();
    const std::jthread later([&] {
      std::this_thread::sleep_for(20ms);
      stopper.request_stop();
    });
    CHECK_THROWS_AS(child.link().receive_number(), interrupted);
  }
  CHECK(is_gone(process));
}

TEST_CASE("a child has none of its parent's files, ignores Ctrl-C and dumps no core", "[core]") {
  const int held = fcntl(STDERR_FILENO, F_DUPFD, 20);
  const job work;
  const auto report = [&](connection& parent) {
    raise(SIGINT);
    rlimit core{};
    getrlimit(RLIMIT_CORE, &core);
    parent.send_numbers(std::vector<std::uint64_t>{fcntl(held, F_GETFD) >= 0 ? 1U : 0U, core.rlim_cur});
  };
  CHECK(child_process(patient(), report, work).link().receive_numbers() == std::vector<std::uint64_t>{0, 0});
  close(held);
}

TEST_CASE("a child that inherits a held lock is replaced", "[core]") {
  int forks = 0;
  child_process::settings settings = patient();
  settings.under_lock = [&](const std::function<void()>& fork_child) {
    ++forks;
    fork_child();
  };
  settings.prepare = [&] {
    if (forks == 1) pause();
  };
  const job work;
  const auto answer = [&](connection& parent) { parent.send_number(forks); };
  CHECK(child_process(settings, answer, work).link().receive_number() >= 2);
}

}  // namespace
}  // namespace spikemine::test
