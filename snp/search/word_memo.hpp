#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "snp/search/packed_step.hpp"

namespace spikemine::snp {

/// Remembers, for one CPU thread, what the neurons of a word do. A level of millions of states of several words often
/// has only hundreds of values of each, so most steps need not look at single neurons.
class alignas(64) word_memo {
 public:
  static bool suits(const packed_system& system) {
    return !system.general && system.words > 1 && system.words <= most_words;
  }

  /// `packed_system::survey`. Cells are marked only when their word is new.
  template <class Mark>
  state_survey survey(const packed_system& system, const word* state, Mark mark) {
    if (surveys_.empty()) surveys_.resize(places);
    return system.survey_of(state, system.survey_words(state, [&](std::uint32_t index) {
      known_survey& known = surveys_[place_of(index, state[index])];
      if (known.whole != state[index] || known.index != index) {
        known = {state[index], system.survey_word(index, state[index], mark), index};
      }
      return known.vectors;
    }));
  }

  /// `make_successor`.
  template <class OnCarry>
  void make_successor(const packed_system& system, const word* state, std::uint64_t choice, word* next,
                      OnCarry on_carry) {
    if (steps_.empty()) {
      steps_.resize(places);
      arrivals_.resize(places * system.words);
    }
    packed_step<false, OnCarry> step(system, {next, 1}, on_carry);
    for (std::uint32_t index = 0; index < system.words; ++index) {
      const std::size_t place = place_of(index, state[index]);
      known_step& known = steps_[place];
      word* arriving = &arrivals_[place * system.words];
      if (known.whole != state[index] || known.index != index) {
        packed_step<false, OnCarry> alone(system, {scratch_.data(), 1}, on_carry);
        const word kept = alone.fire_word(index, state[index], choice);
        known = {state[index], kept, alone.signals(), alone.has_chosen() ? no_index : index};
        std::copy_n(&scratch_[system.words], system.words, arriving);
      }
      next[index] = known.kept;
      step.include(arriving, known.signals);
    }
    step.finish(state);
  }

 private:
  static constexpr std::uint32_t most_words = 16;
  static constexpr std::uint32_t place_bits = 12;  // with 8 words a state, that fills half a megabyte of cache
  static constexpr std::size_t places = std::size_t{1} << place_bits;
  static constexpr std::uint32_t no_index = ~0U;

  struct known_survey {
    word whole = 0;
    std::uint64_t vectors = 0;
    std::uint32_t index = no_index;
  };

  struct known_step {
    word whole = 0;
    word kept = 0;
    std::uint32_t signals = 0;
    std::uint32_t index = no_index;
  };

  static std::size_t place_of(std::uint32_t index, word whole) { return mix(whole + index) >> (64 - place_bits); }

  std::vector<known_survey> surveys_;
  std::vector<known_step> steps_;
  std::vector<word> arrivals_;
  std::array<word, std::size_t{2} * most_words> scratch_{};
};

}  // namespace spikemine::snp
