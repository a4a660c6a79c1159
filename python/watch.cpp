// Watching a stream.

#include <fmt/core.h>

#include <mutex>

#include <spikemine/error.hpp>

#include "api/watch/event_lines.hpp"
#include "datasets/reading.hpp"
#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

template <class Number>
using pushed_array = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Its events wait as JSON lines until Python takes them, so that the mining thread never needs the GIL.
class python_watcher {
 public:
  python_watcher(const nb::dict& given, nb::handle call)
      : scale_(datasets::scale_chosen_in({.sample_rate = get<std::optional<double>>(given, "sample_rate")})
                   .value_or(datasets::time_scale::of_unit(second))),
        policy_(get<bool>(given, "live") ? when_behind::skip_windows : when_behind::wait) {
    const watch_options options{
        .search = mining_options_from(given),
        .window = to_duration(get<std::string>(given, "window_s"), "window_s", second),
        .every = to_duration(get<std::string>(given, "every_s"), "every_s", second),
        .episodes = get<std::vector<std::string>>(given, "episodes"),
        .max_lateness = to_duration(get<std::string>(given, "max_lateness_ms"), "max_lateness_ms", millisecond),
        .record = get<std::optional<std::filesystem::path>>(given, "record").value_or("")};
    execution settings = execution_of(call);
    settings.stop = stopper_.get_token();
    const auto keep = [this](std::string_view line) {
      const std::scoped_lock lock(mutex_);
      lines_ += line;
    };
    const nb::gil_scoped_release released;
    watcher_.emplace(options, as_json_lines(keep), settings);
  }

  channel_id channel(const std::string& label, const std::string& well) { return watcher_->channel(label, well); }

  void push(const pushed_array<double>& times, const pushed_array<channel_id>& ids, nb::handle call) {
    std::vector<tick> ticks;
    for (const double time : std::span(times.data(), times.size())) ticks.push_back(tick_of(time));
    run(call, policy_, [&] { watcher_->push(ticks, {ids.data(), ids.size()}, policy_); });
  }

  void advance_to(double time, nb::handle call) {
    run(call, policy_, [&] { watcher_->advance_to(tick_of(time), policy_); });
  }

  void finish(nb::handle call) {
    run(call, when_behind::wait, [&] { watcher_->finish(); });
  }

  nb::bytes take_lines() {
    const std::scoped_lock lock(mutex_);
    const std::string taken = std::exchange(lines_, {});
    return nb::bytes(taken.data(), taken.size());
  }

 private:
  tick tick_of(double time) const {
    if (const auto converted = scale_(time)) return *converted;
    throw input_error(fmt::format("a time is {}, but must be a number within 73 years of time zero", time));
  }

  /// Work that may wait for the miner can be interrupted, which ends the watcher. Other work takes no thread's start.
  void run(nb::handle call, when_behind policy, const std::function<void()>& work) {
    if (stopper_.stop_requested()) throw input_error("this watcher was interrupted, and takes no more spikes");
    if (policy == when_behind::skip_windows) {
      const nb::gil_scoped_release released;
      return work();
    }
    run_released(call, [&](const execution& where) {
      const std::stop_callback pass_on(where.stop, [&] { stopper_.request_stop(); });
      work();
    });
  }

  datasets::time_scale scale_;
  when_behind policy_;
  std::stop_source stopper_;
  std::mutex mutex_;
  std::string lines_;
  std::optional<watcher> watcher_;
};

}  // namespace

void bind_watch(nb::module_& module) {
  nb::class_<python_watcher>(module, "Watcher")
      .def(nb::init<const nb::dict&, nb::handle>())
      .def("channel", &python_watcher::channel)
      .def("push", &python_watcher::push)
      .def("advance_to", &python_watcher::advance_to)
      .def("finish", &python_watcher::finish)
      .def("take_lines", &python_watcher::take_lines);
}

}  // namespace spikemine::python
