#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/binary/variable.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {

using variable_list = std::vector<variable*>;

bool is_list_of_trains(const variable& each);
/// Throws unless it is one, and was read.
void check_is_list_of_trains(variable& each, const source& input);
bool is_one_vector(const variable& each);
bool is_named_as_times(const variable& each);
/// Whether two variables are named as "unit_1" and "unit_2" are, but not as NumPy's "arr_0" and "arr_1".
bool are_in_series(const variable& one, const variable& other);
/// Whether --variable `pattern` names a variable, or the struct that it is in.
bool matches(const std::string& pattern, const std::string& name);

/// The variables of a container, and what their names and shapes say of them.
class contents {
 public:
  contents(std::vector<variable> variables, const source& input, const reading& into)
      : variables_(std::move(variables)), input_(input), into_(into) {}

  /// Those that --variable names, or else those that plainly hold the spikes.
  variable_list choose();

  /// The variables that are named for a role, and as long as `times`. A unit counts as a channel.
  variable_list beside(const variable& times, role of);
  variable_list named(role of);
  /// The one of those beside `times` that names its channels; null if there is none, or with a warning if they differ.
  variable* names_beside(const variable& times);
  /// The one that is called like `fs` and holds one number.
  const variable* sample_rate();
  /// What a text such as time_unit = 'ms' states; see time_units.hpp.
  std::string stated_unit();

  /// Throws, and lists the variables, those that are likely to hold spikes first.
  [[noreturn]] void fail(std::string_view problem);

 private:
  variable_list those(const auto& test);
  bool is_shaped_like_spikes(const variable& each);
  variable_list plain_choice();

  std::vector<variable> variables_;
  const source& input_;
  const reading& into_;
};

}  // namespace spikemine::datasets
