#pragma once

// The private module spikemine._core. The package checks and arranges the arguments, and makes frames of the results;
// spikemine/_core.pyi declares what is bound here.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/execution.hpp>
#include <spikemine/findings.hpp>
#include <spikemine/mining_options.hpp>
#include <spikemine/recording_file.hpp>
#include <spikemine/time.hpp>

#include "core/table.hpp"

namespace spikemine::python {

namespace nb = nanobind;

void bind_spikes(nb::module_& module);
void bind_episodes(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_study(nb::module_& module);
void bind_snp(nb::module_& module);
void bind_watch(nb::module_& module);
void bind_pickles(nb::module_& module);

/// The device, the threads and the memory limit of the package's `Call` object.
execution execution_of(nb::handle call);

/// Runs `work` without the GIL, as the package's `Call` object asks; `work` must not touch Python objects. Meanwhile
/// this thread passes on progress and warnings, and handles signals. What a handler raises stops the work.
void run_released(nb::handle call, const std::function<void(const execution&)>& work);

template <class Value>
Value get(const nb::dict& options, const char* name) {
  return nb::cast<Value>(options[name]);
}

/// Goes through the number's decimal text, so that it is rounded as on the command line.
std::optional<tick> get_duration(const nb::dict& options, const char* name, tick bare_unit);
tick to_duration(const std::string& text, std::string_view name, tick bare_unit);

read_options read_options_from(const nb::dict& options);
mining_options mining_options_from(const nb::dict& given);

/// `texts` has the keywords that were given, as the command line would have them.
analysis_options analysis_options_from(const nb::dict& texts,
                                       const std::vector<std::pair<std::string, std::string>>& excluded);

/// Bytes that are not UTF-8 become \xNN.
nb::str to_python(std::string_view text);
nb::list to_python(std::span<const std::string> texts);

/// For text that must come back exactly.
inline nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }
std::string from_bytes(nb::handle bytes);

/// A list for each column, by name.
nb::dict to_python(const table& values);

nb::dict to_python(const run_report& run);

template <class Number>
nb::object to_array(std::vector<Number> numbers) {
  auto held = std::make_unique<std::vector<Number>>(std::move(numbers));
  const nb::capsule owner(held.get(), [](void* owned) noexcept { delete static_cast<std::vector<Number>*>(owned); });
  std::vector<Number>& kept = *held.release();
  return nb::ndarray<nb::numpy, Number>(kept.data(), {kept.size()}, owner).cast();
}

}  // namespace spikemine::python
