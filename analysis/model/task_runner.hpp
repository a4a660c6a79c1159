#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "analysis/model/rules/evidence.hpp"
#include "analysis/model/rules/projection.hpp"
#include "analysis/model/rules/screen.hpp"
#include "core/job.hpp"

namespace spikemine::analysis::model {

/// A task is a rule from an input to an output, which starts as zeros. It also reads tables, and names those in
/// `for_each_table`, so that a device can copy them.
template <class Task>
struct batch {
  Task task;
  std::span<const typename Task::input> inputs;
  std::span<typename Task::output> outputs;
};

using any_batch = std::variant<batch<count_task>, batch<spectrum_task>, batch<mode_task>, batch<projection_task>,
                               batch<screen_task>, batch<background_task>, batch<evidence_task>>;

/// Does the heavy work of the model. It keeps nothing between calls, and every device gives the same bits.
class task_runner {
 public:
  virtual ~task_runner() = default;

  virtual void run(const any_batch& work) = 0;

  template <class Task>
  std::vector<typename Task::output> map(const Task& task, std::span<const typename Task::input> inputs) {
    std::vector<typename Task::output> outputs(inputs.size());
    if (!inputs.empty()) run(batch<Task>{task, inputs, outputs});
    return outputs;
  }
};

/// On the host's threads.
std::unique_ptr<task_runner> make_task_runner(job& host);

}  // namespace spikemine::analysis::model
