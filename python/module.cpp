#include <fmt/core.h>

#include <chrono>
#include <future>
#include <mutex>
#include <stop_token>
#include <utility>

#include <spikemine/error.hpp>
#include <spikemine/version.hpp>

#include "api/backend.hpp"
#include "core/machine.hpp"
#include "core/run_json.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

constexpr std::chrono::milliseconds between_looks{50};

/// What the working thread has said since Python last looked.
class mailbox {
 public:
  void connect(execution& where) {
    where.on_progress = [this](std::string_view line) {
      const std::scoped_lock lock(mutex_);
      unread_.progress = line;
    };
    where.on_warning = [this](std::string_view message) {
      const std::scoped_lock lock(mutex_);
      unread_.warnings.emplace_back(message);
    };
  }

  void deliver(nb::handle call) {
    const messages taken = take();
    for (const std::string& message : taken.warnings) call.attr("warn")(to_python(message));
    if (!taken.progress.empty()) call.attr("show")(to_python(taken.progress));
  }

 private:
  struct messages {
    std::string progress;
    std::vector<std::string> warnings;
  };

  messages take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(unread_, {});
  }

  std::mutex mutex_;
  messages unread_;
};

bool finishes_soon(const std::future<void>& done) {
  const nb::gil_scoped_release released;
  return done.wait_for(between_looks) == std::future_status::ready;
}

void set_error(const char* type, const char* message) {
  PyErr_SetObject(nb::module_::import_("spikemine._errors").attr(type).ptr(), to_python(message).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const input_error& failure) {
    set_error("InputError", failure.what());
  } catch (const limit_error& failure) {
    set_error("LimitError", failure.what());
  } catch (const device_error& failure) {
    set_error("DeviceError", failure.what());
  }
}

struct cell_to_python {
  nb::object operator()(std::monostate /*empty*/) const { return nb::none(); }
  nb::object operator()(const std::string& text) const { return to_python(text); }
  nb::object operator()(auto number) const { return nb::cast(number); }
};

/// The rows, and why no GPU is among them.
nb::tuple devices(nb::handle call) {
  table found{{"device", "name", "processors", "architecture", "memory_mib"}};
  found.rows.push_back({"cpu", processor_name(), std::uint64_t{usable_cores()}, "", free_host_memory() >> 20});
  std::optional<std::string> problem;
  run_released(call, [&](const execution&) {
    try {
      for (const gpu::card& card : usable_gpus()) {
        found.rows.push_back(
            {"gpu", card.name, card.multiprocessors, fmt::format("sm_{}", card.architecture), card.memory >> 20});
      }
    } catch (const device_error& failure) {
      problem = failure.what();
    }
  });
  return nb::make_tuple(to_python(found), problem);
}

}  // namespace

execution execution_of(nb::handle call) {
  return {.device = static_cast<device_choice>(nb::cast<int>(call.attr("device"))),
          .threads = nb::cast<unsigned>(call.attr("threads")),
          .memory_limit = nb::cast<std::uint64_t>(call.attr("memory_limit"))};
}

void run_released(nb::handle call, const std::function<void(const execution&)>& work) {
  std::stop_source stopper;
  execution where = execution_of(call);
  where.stop = stopper.get_token();
  mailbox said;
  said.connect(where);
  std::future<void> done = std::async(std::launch::async, [&] { work(where); });
  try {
    for (bool finished = false; !finished;) {
      finished = finishes_soon(done);
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      said.deliver(call);
    }
  } catch (...) {
    stopper.request_stop();
    const nb::gil_scoped_release released;
    done.wait();
    throw;
  }
  done.get();
}

tick to_duration(const std::string& text, std::string_view name, tick bare_unit) {
  if (const auto time = parse_duration(text, bare_unit)) return *time;
  throw input_error(fmt::format("{} is {}, but must be a finite number of {}", name, in_quotes(text),
                                bare_unit == second ? "seconds" : "milliseconds"));
}

std::optional<tick> get_duration(const nb::dict& options, const char* name, tick bare_unit) {
  const nb::handle value = options[name];
  if (value.is_none()) return std::nullopt;
  return to_duration(nb::str(value).c_str(), name, bare_unit);
}

nb::str to_python(std::string_view text) {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::list to_python(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_python(text));
  return list;
}

std::string from_bytes(nb::handle bytes) {
  const auto text = nb::cast<nb::bytes>(bytes);
  return {text.c_str(), text.size()};
}

nb::dict to_python(const table& values) {
  nb::dict columns;
  for (std::size_t i = 0; i < values.columns.size(); ++i) {
    nb::list column;
    for (const auto& row : values.rows) column.append(std::visit(cell_to_python{}, row[i]));
    columns[values.columns[i].name.c_str()] = column;
  }
  return columns;
}

nb::dict to_python(const run_report& run) {
  return nb::cast<nb::dict>(nb::module_::import_("json").attr("loads")(to_python(run_json(run))));
}

}  // namespace spikemine::python

NB_MODULE(_core, module) {
  using namespace spikemine::python;
  nb::set_leak_warnings(false);  // a notebook may hold results until the very end
  nb::register_exception_translator(translate);
  module.attr("version") = to_python(spikemine::version());
  module.def("devices", devices);
  bind_spikes(module);
  bind_episodes(module);
  bind_analysis(module);
  bind_study(module);
  bind_snp(module);
  bind_watch(module);
  bind_pickles(module);
}
