#include "snp/model/modes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {

std::vector<std::string> mode_names() {
  return {"synchronous",   "asynchronous",          "bounded",        "locally-synchronous",
          "sequential",    "max-pseudo-sequential", "max-sequential", "min-pseudo-sequential",
          "min-sequential"};
}

std::string name_of(firing_mode mode) { return mode_names().at(static_cast<std::size_t>(mode)); }

firing_mode mode_named(std::string_view name) {
  const std::vector<std::string> names = mode_names();
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<firing_mode>(found - names.begin());
  throw input_error(fmt::format("{} is not a mode{}", in_quotes(name), did_you_mean(name, names)));
}

}  // namespace spikemine::snp
