#include "datasets/text/words.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "datasets/time_scale.hpp"

namespace spikemine::datasets {
namespace {

using word_list = std::vector<std::string>;

constexpr std::string_view time_words = " t ts time times timestamp timestamps zeit temps tiempo ";
constexpr std::string_view sample_words = " sample samples frame frames tick ticks ";
constexpr std::string_view channel_words = " channel channels chan chans ch electrode electrodes elec kanal ";
constexpr std::string_view unit_words =
    " unit units neuron neurons cluster clusters clu cell cells sender senders gid gids node nodes ";
constexpr std::string_view well_words = " well wells ";
constexpr std::string_view group_words = " tetrode tetrodes tet tt ntrode stereotrode shank shanks probe probes ";
constexpr std::string_view part_words =
    " trial trials sweep sweeps segment segments seg epoch epochs episode block blocks repeat repetition rep run "
    "session sessions recording recordings file filename experiment animal subject mouse rat slice culture plate dish "
    "day div group groups ";
constexpr std::string_view measure_words =
    " amplitude amplitudes amp amps ampl peak peaks trough height voltage mv uv µv μv energy snr threshold width "
    "duration isi interval rate frequency weight weights depth waveform waveforms wave waves wf wfs lfp pos position "
    "positions chanpos chanmap map coords coordinates location locations xy ";
constexpr std::string_view naming_words = " id ids label labels name names ";
constexpr std::string_view numbering_words = " no nr num number index idx indices ";
constexpr std::string_view filler_words = " spike spikes spk event events peak in of stamp stamps ";

/// The bytes of the no-break space, typographic mark or full-width bracket that `text` starts with; otherwise 0.
std::size_t wide_punctuation(std::string_view text) {
  if (text.starts_with("\u00a0")) return 2;
  return text.starts_with("\xe2\x80") || text.starts_with("\xe3\x80") || text.starts_with("\xef\xbc") ? 3 : 0;
}

/// The bytes of what a wrong encoding or upper case made of the micro sign in "µs", if `text` starts with that;
/// otherwise 0.
std::size_t mangled_micro(std::string_view text) {
  constexpr const char* capital_mu = "\u039c";
  for (const std::string_view sign :
       {"?", "??", "\ufffd", "\ufffd\ufffd", "ï¿½", "Âµ", "Î¼", "¬µ", "Œº", "æ", capital_mu}) {
    if (!text.starts_with(sign)) continue;
    const std::string_view rest = text.substr(sign.size());
    if (unit_named(rest.substr(0, rest.find_first_of(")] _"))) == second) return sign.size();
  }
  return 0;
}

/// Of one of the `written_words`, which has either digits or none.
bool is_number(const std::string& word) { return word[0] >= '0' && word[0] <= '9'; }

bool is_noun(std::string_view word) {
  return std::ranges::any_of(
      std::array{time_words, sample_words, channel_words, unit_words, well_words, group_words, part_words},
      [&](std::string_view list) { return is_among(word, list); });
}

/// Takes apart a word that is known ones run together: "wellid", "spiketimesms".
word_list parts_of(const std::string& word) {
  constexpr std::size_t longest = 30;
  if (word.size() > longest || is_number(word) || is_noun(word)) return {word};
  const std::string prefix = word.starts_with("spike") ? "spike" : word.starts_with("spk") ? "spk" : "";
  for (std::size_t end = word.size(); end > prefix.size(); --end) {
    const std::string noun = word.substr(prefix.size(), end - prefix.size());
    const std::string rest = word.substr(end);
    const bool is_ending = is_time_word(noun) ? rest.size() > 1 && unit_named(rest)
                                              : is_among(rest, naming_words) || is_among(rest, numbering_words);
    if ((!rest.empty() && !is_ending) || !is_noun(noun)) continue;
    word_list parts{prefix, noun, rest};
    std::erase(parts, "");
    return parts;
  }
  return {word};
}

word_list written_words(std::string_view name) {
  enum class kind { other, digit, lower, upper };
  const auto kind_of = [](unsigned char c) {
    if (c >= '0' && c <= '9') return kind::digit;
    if (c >= 'A' && c <= 'Z') return kind::upper;
    return (c >= 'a' && c <= 'z') || c >= 0x80 ? kind::lower : kind::other;
  };
  word_list words;
  kind before = kind::other;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (const std::size_t sign = mangled_micro(name.substr(i)); sign > 0) {
      words.emplace_back("u");
      before = kind::lower;
      i += sign - 1;
      continue;
    }
    const std::size_t punctuation = wide_punctuation(name.substr(i));
    const kind now = punctuation > 0 ? kind::other : kind_of(name[i]);
    // A capital starts a word in "spikeTime", but not in "mS".
    const bool new_hump = before == kind::lower && now == kind::upper && words.back().size() > 2;
    if (now != kind::other) {
      if (before == kind::other || (before == kind::digit) != (now == kind::digit) || new_hump) words.emplace_back();
      words.back() += lower_case(name.substr(i, 1));
    }
    if (punctuation > 0) i += punctuation - 1;
    before = now;
  }
  return words;
}

}  // namespace

word_list words_of(std::string_view name) {
  word_list words;
  for (const std::string& word : written_words(name)) {
    for (std::string& part : parts_of(word)) words.push_back(std::move(part));
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  }
  return false;
}

role role_named(std::string_view name) {
  constexpr std::size_t longest_name = 60;
  if (name.size() > longest_name) return role::none;
  word_list words = words_of(name);
  if (words == word_list{"x", "um"}) return role::x;
  if (words == word_list{"y", "um"}) return role::y;
  if (words == word_list{"quality"}) return role::quality;
  if (words == word_list{"not", "spike"}) return role::not_spike;
  if (words == word_list{"invalid", "until", "s"}) return role::invalid_until;
  if (words == word_list{"map", "key"}) return role::map_key;
  if (words == word_list{"map", "value"}) return role::map_value;

  const auto is_measure = [](const std::string& word) { return is_among(word, measure_words); };
  const role otherwise =
      std::ranges::any_of(words, is_measure) && std::ranges::none_of(words, is_number) ? role::measure : role::none;
  std::erase_if(
      words, [](const std::string& word) { return is_among(word, filler_words) || is_among(word, numbering_words); });
  const bool is_name = std::erase_if(words, [](const std::string& word) { return is_among(word, naming_words); }) > 0;
  if (words.empty()) return is_name ? role::unit : otherwise;
  if (words.size() == 2 && is_among(words[0], channel_words) && words[1] == "group") return role::group;
  for (const auto& [list, of] : {std::pair{channel_words, role::channel},
                                 {unit_words, role::unit},
                                 {well_words, role::well},
                                 {group_words, role::group},
                                 {part_words, role::part}}) {
    if (words.size() == 1 && is_among(words[0], list)) return of;
  }
  const bool only_a_unit = words.size() == 1 && (unit_named(words[0]) || is_sample_word(words[0]));
  // "t1" and "times_12" name one train among several.
  const bool numbered = words.size() == 2 && is_number(words[1]);
  return !is_name && (only_a_unit || (is_time_word(words[0]) && !numbered)) ? role::time : otherwise;
}

bool names_time_and_channel(std::span<const std::string> names) {
  const auto has = [&](role wanted) { return std::ranges::count(names, wanted, role_named) > 0; };
  return has(role::time) && (has(role::channel) || has(role::unit));
}

bool has_word_among(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return is_among(word, list); });
}

bool names_stimuli(std::string_view name) {
  return has_word_among(
      name, " stim stims stimulus stimuli stimulation stimtimes trig trigger triggers ttl marker markers strobed ");
}

bool names_total(std::string_view cell) { return is_among(lower_case(cell), " total sum mean average "); }

bool is_vague(std::string_view name) {
  word_list words = words_of(name);
  std::erase(words, "spike");
  return words.size() == 1 && is_among(words[0], " id name label sample frame ");
}

bool names_row_index(std::string_view name) {
  const word_list words = words_of(name);
  if (name.empty() || name.starts_with("...")) return true;
  return !words.empty() && (words[0] == "unnamed" || (words.size() == 1 && is_among(words[0], " index idx row ")));
}

bool is_time_word(std::string_view word) { return is_among(word, time_words); }
bool is_sample_word(std::string_view word) { return is_among(word, sample_words); }

bool continues_heading(std::string_view word) {
  const std::string lowered = lower_case(word.substr(0, word.find_first_of(". ")));
  return is_among(lowered, naming_words) || is_among(lowered, numbering_words) || is_among(lowered, " stamp stamps # ");
}

std::optional<tick> unit_in(std::string_view name) {
  for (const std::string& word : words_of(name)) {
    if (const auto unit = unit_named(word)) return unit;
  }
  return std::nullopt;
}

}  // namespace spikemine::datasets
