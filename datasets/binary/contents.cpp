#include "datasets/binary/contents.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "datasets/binary/matrix.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

bool is_train(const stored_array& array) { return holds_numbers(array) && is_vector(array.shape); }

/// Whether its arrays keep rising, as waveforms and amplitudes do not.
bool rises(const variable& each) {
  trend all;
  for (const stored_array& array : each.arrays) {
    const trend one = trend_of(array.numbers, unpadded_size(array.numbers));
    all.count += one.count;
    all.falls += one.falls + one.repeats;
  }
  return all.is_train();
}

/// Whether its name rules out that it holds spikes, as "waveforms" and "chanpos" do.
bool is_named_otherwise(const variable& each) {
  std::string name = each.field();
  std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
  return role_named(name) == role::measure;
}

role role_of(const variable& each) {
  const role named = role_named(each.field());
  return named == role::unit || each.field() == "i" ? role::channel : named;  // as Brian calls them
}

/// The letters of its name: "samplerate" for "data.sample_rate".
std::string letters_of(const variable& each) {
  std::string name;
  for (const std::string& word : words_of(each.field())) name += word == "hz" ? "" : word;
  return name;
}

/// "data." for "data.times"; empty at the top.
std::string struct_of(const variable& each) { return each.name.substr(0, each.name.rfind('.') + 1); }

bool holds_more_than_scalars(const variable& each) {
  return std::ranges::any_of(each.arrays, [](const stored_array& array) { return size_of(array.numbers) > 1; });
}

const stored_array* past_limit_in(const variable& each) {
  const auto found =
      std::ranges::find_if(each.arrays, [](const stored_array& array) { return bool(array.past_limit); });
  return found == each.arrays.end() ? nullptr : &*found;
}

void check_was_read(const variable_list& needed) {
  for (const variable* each : needed) {
    if (const stored_array* array = past_limit_in(*each)) std::rethrow_exception(array->past_limit);
  }
}

}  // namespace

bool is_list_of_trains(const variable& each) { return each.is_list && std::ranges::all_of(each.arrays, is_train); }

void check_is_list_of_trains(variable& each, const source& input) {
  check_was_read({&each});
  if (!is_list_of_trains(each))
    input.fail(fmt::format("{} should hold a vector of times in each cell; save it again", in_quotes(each.name)));
}

bool is_one_vector(const variable& each) { return !each.is_list && is_train(each.arrays[0]); }

bool is_named_as_times(const variable& each) {
  std::vector<std::string> words = words_of(each.field());
  std::erase_if(words, [](const std::string& word) { return unit_named(word).has_value(); });
  // Not "n_spikes" or "stim_times".
  return role_named(each.field()) == role::time || (words.size() == 1 && is_among(words[0], " spikes spks ")) ||
         (!words.empty() && words.back().ends_with("trains"));
}

bool are_in_series(const variable& one, const variable& other) {
  if (!well_of_electrode(one.field()).empty() && !well_of_electrode(other.field()).empty()) return true;
  const auto stem = [](const variable& each) {
    return each.name.substr(0, each.name.find_first_of("0123456789", each.name.rfind('.') + 1));
  };
  return stem(one) == stem(other) && stem(one) != one.name && stem(other) != other.name && stem(one) != "arr_";
}

bool matches(const std::string& pattern, const std::string& name) {
  return name == pattern || name.starts_with(pattern + '.') || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

variable_list contents::those(const auto& test) {
  variable_list found;
  for (variable& each : variables_) {
    if (test(each)) found.push_back(&each);
  }
  return found;
}

variable_list contents::choose() {
  variable_list chosen = into_.options().variables.empty() ? plain_choice() : variable_list();
  for (const std::string& pattern : into_.options().variables) {
    variable_list found = those([&](const variable& each) { return each.name == pattern; });
    if (found.empty()) found = those([&](const variable& each) { return matches(pattern, each.name); });
    if (found.empty()) fail(fmt::format("no variable is called {}", in_quotes(pattern)));
    chosen.insert(chosen.end(), found.begin(), found.end());
  }
  if (std::set(chosen.begin(), chosen.end()).size() < chosen.size()) fail("--variable names a variable twice");
  check_was_read(chosen);
  return chosen;
}

bool contents::is_shaped_like_spikes(const variable& each) {
  const auto has_numbers = [](const stored_array& array) { return size_of(array.numbers) > 0; };
  if (is_named_otherwise(each)) return false;
  if (each.is_list)
    return is_list_of_trains(each) && rises(each) &&
           (std::ranges::any_of(each.arrays, has_numbers) || variables_.size() == 1);
  if (is_one_vector(each)) return is_named_as_times(each) && !beside(each, role::channel).empty();
  return is_table(each.arrays[0]) || !padded_axes(each.arrays[0]).empty();
}

/// The one variable that is shaped like spikes and has no rival by name, or a series of vectors.
variable_list contents::plain_choice() {
  const variable_list unread = those(past_limit_in);
  const variable_list times = those([](const variable& each) {
    return is_named_as_times(each) && (each.is_list || each.length() != 1 || !each.arrays[0].other_type.empty());
  });
  check_was_read(unread.size() == variables_.size() ? unread : times);

  variable_list found = those([&](const variable& each) { return is_shaped_like_spikes(each); });
  const variable_list vectors = those(
      [](const variable& each) { return is_one_vector(each) && each.length() != 1 && !is_named_otherwise(each); });
  const bool is_series = vectors.size() > 1 && std::ranges::all_of(vectors, [&](const variable* each) {
                           return are_in_series(*each, *vectors[0]) && rises(*each);
                         });
  const bool is_alone = found.size() == 1 && times.empty() && (found[0]->is_list ? !is_series : vectors.empty());
  if (!is_alone) std::erase_if(found, [](const variable* each) { return !is_named_as_times(*each); });
  const auto in_series = [&](const variable& each) { return are_in_series(each, *vectors[0]); };
  if (found.empty() && is_series &&
      std::ranges::all_of(times, [&](const variable* each) { return in_series(*each); })) {
    found = those(in_series);
  } else if (found.size() != 1) {
    fail("cannot tell which variables hold the spikes");
  }
  if (!unread.empty() && !is_named_as_times(*found[0])) {
    into_.warn(fmt::format("{} is past the size limit and was not looked at; --variable says where the spikes are",
                           in_quotes(unread[0]->name)));
  }
  return found;
}

variable_list contents::named(role of) {
  return those([&](const variable& each) { return role_of(each) == of; });
}

variable_list contents::beside(const variable& times, role of) {
  return those(
      [&](const variable& each) { return &each != &times && each.length() == times.length() && role_of(each) == of; });
}

variable* contents::names_beside(const variable& times) {
  variable_list found = beside(times, role::channel);
  std::erase_if(found, [](const variable* each) { return each->labels().empty(); });
  const auto is_elsewhere = [&](const variable* each) { return struct_of(*each) != struct_of(times); };
  if (!std::ranges::all_of(found, is_elsewhere)) std::erase_if(found, is_elsewhere);
  if (found.empty()) return nullptr;
  const auto other =
      std::ranges::find_if(found, [&](const variable* each) { return each->labels() != found[0]->labels(); });
  if (other == found.end()) return found[0];
  into_.warn(fmt::format("both {} and {} could name the trains, so they are numbered; choose with --variable {},NAMES",
                         in_quotes(found[0]->name), in_quotes((*other)->name), printable(times.name)));
  return nullptr;
}

const variable* contents::sample_rate() {
  const variable_list rates = those([](const variable& each) {
    return is_one_vector(each) && size_of(each.arrays[0].numbers) == 1 &&
           is_among(letters_of(each), " fs sr samplerate samplingrate samplingfrequency ");
  });
  return rates.size() == 1 ? rates[0] : nullptr;
}

std::string contents::stated_unit() {
  for (const variable& each : variables_) {
    const std::vector<std::string>& texts = each.arrays[0].texts;
    if (texts.size() != 1 || !is_among(letters_of(each), " unit units timeunit timeunits tunit tunits ")) continue;
    if (role_named(texts[0]) == role::time) return unit_stated_by(texts[0]);
  }
  return {};
}

void contents::fail(std::string_view problem) {
  constexpr std::size_t most_listed = 40;
  std::vector<std::pair<int, const variable*>> ranked;
  ranked.reserve(variables_.size());
  for (const variable& each : variables_) {
    const bool is_shaped = is_shaped_like_spikes(each) && holds_more_than_scalars(each);
    const bool is_named = is_named_as_times(each) && each.length() != 1;
    ranked.emplace_back((is_named ? 0 : 2) + (is_shaped ? 0 : 1), &each);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<int, const variable*>::first);
  std::string listing;
  for (const auto& [rank, each] : std::span(ranked).first(std::min(ranked.size(), most_listed))) {
    listing += fmt::format("\n  {}: {}", printable(each->name), each->description());
  }
  if (variables_.size() > most_listed) listing += fmt::format("\n  and {} more", variables_.size() - most_listed);
  input_.fail(
      fmt::format("{}; pass --variable TRAINS, --variable TIMES,CHANNELS, or --variable 'unit*' for a vector per "
                  "unit. It holds:{}",
                  problem, listing.empty() ? " nothing" : listing));
}

}  // namespace spikemine::datasets
