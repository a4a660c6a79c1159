#include "study/compare/headings.hpp"

#include <algorithm>
#include <string>

#include "core/text.hpp"
#include "datasets/text/words.hpp"
#include "study/plate_maps.hpp"

namespace spikemine::study {
namespace {

using datasets::is_among;

constexpr std::string_view identifying_words = " id no nr num number name label sn serial code index idx ";
constexpr std::string_view unit_words = " in vitro point points d days h hours min weeks um nm mm u m \u00b5m ";

/// Whether a heading has one of the `telling` words, and besides only such as are `allowed`.
bool is_made_of(std::string_view heading, std::string_view telling, std::string_view allowed = identifying_words) {
  const std::vector<std::string> words = datasets::words_of(heading);
  const auto tells = [&](const std::string& word) { return is_among(word, telling); };
  return std::ranges::any_of(words, tells) &&
         std::ranges::all_of(words, [&](const std::string& word) { return tells(word) || is_among(word, allowed); });
}

}  // namespace

bool names_plate(std::string_view heading) {
  return heading != serial_heading && is_made_of(heading, " plate plateid barcode ",
                                                 std::string(identifying_words) + "mea array culture multiwell ");
}

bool names_array(std::string_view heading) { return is_made_of(heading, " culture dish mea array chip "); }

bool names_well(std::string_view heading) { return is_made_of(heading, " well wellid "); }

bool names_culture(std::string_view heading) { return is_made_of(heading, " culture dish mea array chip subject id "); }

bool names_recording(std::string_view heading) { return is_made_of(heading, " recording file filename "); }

bool names_time(std::string_view heading) {
  return is_made_of(heading, " div day days age week weeks time timepoint hour hours ", unit_words);
}

bool names_dose_unit(std::string_view heading) {
  return is_made_of(heading, " unit units ", " dose conc concentration of ");
}

bool names_description(std::string_view heading) {
  constexpr std::string_view others =
      " plate date year batch prep preparation plating experiment exp study run session replicate rep repeat trial"
      " sample animal donor litter clone line passage row col column block group treatment trt condition genotype sex"
      " compound drug control active seed index serial sn note notes comment comments recording well type days post ";
  const std::vector<std::string> words = datasets::words_of(heading);
  return datasets::names_row_index(heading) || (!words.empty() && words.back() == "id") || names_plate(heading) ||
         names_well(heading) || names_culture(heading) || names_recording(heading) || names_time(heading) ||
         names_dose_unit(heading) || is_made_of(heading, " dose conc concentration ", unit_words) ||
         is_made_of(heading, others);
}

bool names_control(std::string_view group) {
  std::string key = lower_case(group);
  std::erase_if(key, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return !key.empty() && is_among(key, " control controls ctrl ctl vehicle veh dmso untreated sham wt wildtype ");
}

bool mentions_control(std::string_view group) {
  return datasets::has_word_among(group, " control controls ctrl vehicle untreated sham wt dmso saline ");
}

bool names_baseline(std::string_view time) { return datasets::has_word_among(time, " baseline base before pre "); }

}  // namespace spikemine::study
