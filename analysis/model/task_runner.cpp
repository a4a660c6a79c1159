#include "analysis/model/task_runner.hpp"

namespace spikemine::analysis::model {
namespace {

template <class Task>
void run_plainly(const Task& task, typename Task::workspace& __restrict work, const typename Task::input& input,
                 typename Task::output& __restrict output) {
  task(lone_worker(), work, input, output);
}

#if defined(__x86_64__) && !defined(__clang__)
/// All of the task is inlined here, and so compiled for these instructions.
template <class Task>
[[gnu::flatten, gnu::target("avx2")]] void run_with_avx2(const Task& task, typename Task::workspace& __restrict work,
                                                         const typename Task::input& input,
                                                         typename Task::output& __restrict output) {
  task(lone_worker(), work, input, output);
}

template <class Task>
auto fastest_way() {
  return __builtin_cpu_supports("avx2") ? run_with_avx2<Task> : run_plainly<Task>;
}
#else
template <class Task>
auto fastest_way() {
  return run_plainly<Task>;
}
#endif

class cpu_task_runner final : public task_runner {
 public:
  explicit cpu_task_runner(job& host) : host_(host) {}

  void run(const any_batch& work) override {
    std::visit([&](const auto& each) { run_batch(each); }, work);
  }

 private:
  template <class Task>
  void run_batch(const batch<Task>& work) {
    const auto run_one = fastest_way<Task>();
    std::vector<std::unique_ptr<typename Task::workspace>> workspaces(host_.threads().size());
    host_.threads().for_each(work.inputs.size(), [&](std::size_t i, unsigned worker) {
      if (!workspaces[worker]) workspaces[worker] = std::make_unique<typename Task::workspace>();
      work.outputs[i] = {};
      run_one(work.task, *workspaces[worker], work.inputs[i], work.outputs[i]);
    });
  }

  job& host_;
};

}  // namespace

std::unique_ptr<task_runner> make_task_runner(job& host) { return std::make_unique<cpu_task_runner>(host); }

}  // namespace spikemine::analysis::model
