#include "datasets/binary/opened_file.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "datasets/binary/hdf5_file.hpp"

namespace spikemine::datasets {

struct opened_file {
  std::optional<hdf5_file> hdf5;
  std::optional<std::vector<variable>> variables;
};

namespace {

opened_file& opened_in(reading& into) {
  if (!into.opened()) into.opened() = std::make_shared<opened_file>();
  return *into.opened();
}

}  // namespace

const hdf5_file& hdf5_of(source& input, reading& into) {
  std::optional<hdf5_file>& file = opened_in(into).hdf5;
  if (!file) file.emplace(input, into.work());
  return *file;
}

std::vector<variable>& variables_of(source& input, reading& into) {
  std::optional<std::vector<variable>>& variables = opened_in(into).variables;
  if (variables) return *variables;
  if (is_matlab73(input) || is_hdf5(input)) return variables.emplace(load_matlab73(input, into));
  if (is_numpy(input) || into.options().format == "numpy") return variables.emplace(load_numpy(input, into));
  return variables.emplace(load_matlab5(input, into));
}

variable* variable_called(std::string_view name, std::vector<variable>& variables) {
  const auto found = std::ranges::find(variables, name, &variable::name);
  return found == variables.end() ? nullptr : &*found;
}

bool is_matlab(source& input) { return is_matlab73(input) || is_matlab5(input); }

std::string path_for_child(const source& input) {
  if (!input.is_plain_file()) return {};
  std::error_code unresolved;
  const std::filesystem::path real = std::filesystem::canonical(input.path(), unresolved);
  const bool is_descriptor = input.path().native().starts_with("/dev/") || input.path().native().starts_with("/proc/");
  return is_descriptor ? real : input.path();
}

}  // namespace spikemine::datasets
