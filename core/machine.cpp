#include "core/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace spikemine {
namespace {

/// The rest of the first line of `file` that starts with `key`.
std::string line_after(const std::string& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(key)) return line.substr(key.size());
  }
  return {};
}

std::optional<std::uint64_t> leading_number(std::string_view text) {
  text = trim(text);
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) return std::nullopt;
  return number;
}

std::optional<std::uint64_t> number_in(const std::string& file, std::string_view key = "") {
  return leading_number(line_after(file, key));
}

/// The folders of this process's control group and of those above it, in version 2 and for a version 1 controller.
std::vector<std::string> control_groups(const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream in("/proc/self/cgroup");
  for (std::string line; std::getline(in, line);) {
    const std::size_t first = line.find(':');
    const std::size_t last = line.find(':', first + 1);
    const std::string controllers = line.substr(first + 1, last - first - 1);
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const std::string root = "/sys/fs/cgroup/" + controllers;
    for (std::string path = line.substr(last + 1); path.starts_with('/'); path.erase(path.rfind('/'))) {
      folders.push_back(root + path);
    }
    folders.push_back(root);
  }
  return folders;
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t mask;
  std::uint64_t cores =
      sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : std::thread::hardware_concurrency();
  for (const std::string& group : control_groups("cpu")) {
    std::string quota = line_after(group + "/cpu.max", "");  // "QUOTA PERIOD"
    auto period = leading_number(quota.substr(quota.find(' ') + 1));
    if (quota.empty()) {
      quota = line_after(group + "/cpu.cfs_quota_us", "");
      period = number_in(group + "/cpu.cfs_period_us");
    }
    if (const auto allowed = leading_number(quota); allowed && period.value_or(0) > 0) {
      cores = std::min(cores, divide_up(*allowed, *period));
    }
  }
  return std::max<std::uint64_t>(cores, 1);
}

std::uint64_t free_host_memory() {
  const std::uint64_t page = sysconf(_SC_PAGESIZE);
  const auto available_kib = number_in("/proc/meminfo", "MemAvailable:");
  std::uint64_t free = available_kib ? *available_kib * 1024 : sysconf(_SC_AVPHYS_PAGES) * page;
  const auto stay_under = [&](std::uint64_t limit, std::uint64_t used) {
    free = std::min(free, limit - std::min(limit, used));
  };
  // Cached files count against a group's limit but give way, so only its anonymous memory is taken as used.
  for (const std::string& group : control_groups("memory")) {
    if (const auto limit = number_in(group + "/memory.max")) {
      stay_under(*limit, number_in(group + "/memory.stat", "anon ").value_or(0));
    } else if (const auto old_limit = number_in(group + "/memory.limit_in_bytes")) {
      stay_under(*old_limit, number_in(group + "/memory.stat", "total_rss ").value_or(0));
    }
  }
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    stay_under(address_space.rlim_cur, address_space_in_use());
  }
  return free;
}

std::uint64_t address_space_in_use() { return number_in("/proc/self/statm").value_or(0) * sysconf(_SC_PAGESIZE); }

std::string processor_name() {
  const std::string line = line_after("/proc/cpuinfo", "model name");
  return line.empty() ? "unknown processor" : std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
}

}  // namespace spikemine
