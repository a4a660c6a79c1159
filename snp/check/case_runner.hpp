#pragma once

// Cases of a claim, each followed by one thread for as long as it has no choice.

#include <cstdint>
#include <memory>

#include "snp/conditions/formula.hpp"
#include "snp/conditions/trains.hpp"
#include "snp/run/small_run.hpp"

namespace spikemine::snp {

/// For variables, and for computed trains.
inline constexpr std::uint32_t most_case_values = 16;
inline constexpr std::int64_t longest_computed_train = 10'000'000;

enum class case_outcome : std::uint8_t {
  holds,
  unknown,
  /// It has a choice, or some fault that a search will name.
  needs_search,
  // The rest are failures.
  never_halts,
  meets_bad_state,
  lacks_good_state
};

struct value_range {
  std::int64_t first = 0;
  std::uint64_t size = 1;
};

/// A neuron's count, or the number of an input's train.
struct case_setting {
  std::uint32_t target = 0;
  formula_view value;
};

struct case_view {
  /// Computed trains are empty in it.
  system_view system;
  bool has_anti_spikes;
  const std::uint8_t* is_environment;

  std::uint32_t variable_count;
  const value_range* ranges;
  std::uint32_t neuron_setting_count;
  const case_setting* neuron_settings;
  std::uint32_t input_setting_count;
  const case_setting* input_settings;
  const computed_train* trains;

  std::uint32_t observer_count;
  const observer* observers;
  const std::uint32_t* signals;
  /// The `train_weights` of each observer in turn.
  const std::uint32_t* weights;
  /// Whether `always` or `possible` reads the step, so that no cycle settles it.
  bool outlives_cycles;

  formula_view expect;
  formula_view always;
  formula_view possible;
  std::uint32_t max_depth;

  /// A thread's memory holds the computation, and an earlier state of it.
  HOST_DEVICE std::uint32_t memory_words() const { return 2 * small_run_words_per_neuron * system.neuron_count; }
};

/// The last variable changes fastest.
HOST_DEVICE inline void variables_of(std::uint64_t number, const value_range* ranges, std::uint32_t count,
                                     std::int64_t* values) {
  for (std::uint32_t i = count; i-- > 0;) {
    const std::uint64_t rest = i == 0 ? 0 : number / ranges[i].size;
    values[i] = ranges[i].first + static_cast<std::int64_t>(number - rest * ranges[i].size);
    number = rest;
  }
}

/// What a `case_run` indexes. It lies apart, so that a GPU can keep all the rest in registers.
struct case_arrays {
  // NOLINTBEGIN(modernize-avoid-c-arrays): a device runs this
  std::int64_t values[2 * most_case_values];
  std::uint64_t memories[most_observers];
  spike_count shown[most_observers];
  // NOLINTEND(modernize-avoid-c-arrays)
};

template <bool General>
class case_run {
 public:
  HOST_DEVICE case_run(const case_view& claim, strided<std::uint32_t> memory, case_arrays& arrays)
      : claim_(claim),
        memory_(memory),
        run_(claim.system, nullptr, memory),
        values_(arrays.values),
        memories_(arrays.memories),
        shown_(arrays.shown) {}

  /// Calls `pause()` now and then.
  template <class Pause>
  HOST_DEVICE case_outcome follow(std::uint64_t number, Pause pause) {
    if (!set_up(number)) return case_outcome::needs_search;
    const bool looks_at_each_state = !claim_.always.empty() || !claim_.possible.empty();
    for (;; ++step_) {
      if (looks_at_each_state) {
        if (const case_outcome seen = look(); seen != case_outcome::needs_search || faulted_) return seen;
      }
      if (step_ == claim_.max_depth && !halted()) {
        // Cycles show late here. With so few steps, a search can afford to be exact.
        return step_ <= exact_depth ? case_outcome::needs_search : case_outcome::unknown;
      }
      if (step_ >= length_ + first_saved_step && repeats()) {
        if (!claim_.expect.empty()) return case_outcome::never_halts;
        if (!claim_.outlives_cycles && past_repeats()) return ending();
      }
      if (!take_step()) break;
      if (chose_ || run_.had_tie() || run_.overflowed()) return case_outcome::needs_search;
      if (step_ % 256 == 255) pause();
    }
    const bool as_expected = claim_.expect.empty() || meets(claim_.expect, true);
    if (faulted_) return case_outcome::needs_search;
    return as_expected ? ending() : case_outcome::meets_bad_state;
  }

 private:
  static constexpr std::uint32_t exact_depth = 1024;
  static constexpr std::uint32_t first_saved_step = 8;  // after the input; most computations have halted by then

  struct first_rule_chooser : random_chooser {
    HOST_DEVICE explicit first_rule_chooser(bool& flag) : random_chooser(0, 0), chose(flag) {}
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a chooser is always known by its own type
    HOST_DEVICE std::uint32_t operator()(std::uint32_t /*step*/, neuron_id /*neuron*/, std::uint32_t choices) const {
      chose = chose || choices > 1;
      return 0;
    }
    bool& chose;
  };

  HOST_DEVICE bool set_up(std::uint64_t number) {
    variables_of(number, claim_.ranges, claim_.variable_count, values_);
    const auto value_of = [&](const case_setting& each, std::int64_t least, std::int64_t most) {
      const formula_value found =
          each.value.evaluate([&](instruction read) { return formula_value{values_[read.operand]}; });
      faulted_ = faulted_ || found.failed() || found.value < least || found.value > most;
      return faulted_ ? 0 : found.value;
    };
    for (std::uint32_t i = 0; i < claim_.neuron_setting_count; ++i) {
      const case_setting each = claim_.neuron_settings[i];
      run_.count(each.target) = value_of(each, claim_.has_anti_spikes ? -std::int64_t{max_spikes} : 0, max_spikes);
    }
    length_ = claim_.system.inputs.length;
    for (std::uint32_t i = 0; i < claim_.input_setting_count; ++i) {
      const case_setting each = claim_.input_settings[i];
      const computed_train train = claim_.trains[each.target];
      values_[train.place] = value_of(each, train.form == train_form::interval ? 1 : 0,
                                      train.form == train_form::binary ? INT64_MAX : longest_computed_train - 1);
      if (train.length(values_[train.place]) > length_) length_ = train.length(values_[train.place]);
    }
    for (std::uint32_t i = 0; i < claim_.observer_count; ++i) memories_[i] = shown_[i] = 0;
    return !faulted_;
  }

  HOST_DEVICE bool halted() const { return step_ >= length_ && run_.is_idle(); }

  HOST_DEVICE bool meets(const formula_view& condition, bool halting) {
    const formula_value met = condition.evaluate([&](instruction each) -> formula_value {
      if (each.kind == opcode::variable) return {values_[each.operand]};
      if (each.kind == opcode::count) return {static_cast<signed_count>(run_.count(each.operand))};
      if (each.kind == opcode::observed) return claim_.observers[each.operand].value_of(memories_[each.operand]);
      if (each.kind == opcode::step) return {step_};
      return {halting ? 1 : 0};
    });
    faulted_ = faulted_ || met.failed();
    return met.value != 0;
  }

  /// Gives `needs_search` unless this state settles the case.
  HOST_DEVICE case_outcome look() {
    const bool halting = halted();
    const bool is_bad = !claim_.always.empty() && !meets(claim_.always, halting);
    has_good_state_ = has_good_state_ || (!claim_.possible.empty() && meets(claim_.possible, halting));
    if (faulted_) return case_outcome::needs_search;
    if (is_bad) return case_outcome::meets_bad_state;
    return has_good_state_ && claim_.always.empty() && claim_.expect.empty() ? case_outcome::holds
                                                                             : case_outcome::needs_search;
  }

  HOST_DEVICE case_outcome ending() const {
    return claim_.possible.empty() || has_good_state_ ? case_outcome::holds : case_outcome::lacks_good_state;
  }

  HOST_DEVICE bool take_step() {
    const std::uint32_t sources = claim_.system.source_count();
    std::uint32_t signals = 0;
    const auto on_send = [&](source_id source, spike_count spikes) {
      signals |= claim_.signals[source];
      for (std::uint32_t rest = claim_.signals[source]; rest != 0;) {
        const int i = highest_bit(rest);
        shown_[i] += spikes * claim_.weights[std::size_t{sources} * i + source];
        rest ^= 1U << i;
      }
    };
    const case_inputs inputs{claim_.system.inputs, claim_.trains, values_, length_};
    if (!run_.take_step(step_ + 1, first_rule_chooser(chose_), inputs, on_send)) return false;
    for (std::uint32_t i = 0; i < claim_.observer_count; ++i) {
      memories_[i] = claim_.observers[i].after(memories_[i], step_ + 1, (signals >> i & 1) != 0,
                                               static_cast<signed_count>(shown_[i]));
      shown_[i] = 0;
    }
    return true;
  }

  /// Brent's test: compares the state with one that is saved at each power of 2.
  HOST_DEVICE bool repeats() {
    const std::uint32_t words = claim_.memory_words() / 2;
    const std::uint32_t since_input = step_ - length_;
    bool same = since_input > first_saved_step;
    for (std::uint32_t i = 0; same && i < words; ++i) {
      same = memory_[i] == memory_[words + i] || claim_.is_environment[i / small_run_words_per_neuron] != 0;
    }
    if ((since_input & (since_input - 1)) == 0) {
      for (std::uint32_t i = 0; i < words; ++i) memory_[words + i] = memory_[i];
    }
    return same;
  }

  /// Whether no observer has changed since the last call, a whole cycle ago. Their memories never fall, so a sum tells.
  HOST_DEVICE bool past_repeats() {
    const std::uint64_t before = memory_sum_;
    memory_sum_ = 1;
    for (std::uint32_t i = 0; i < claim_.observer_count; ++i) memory_sum_ += memories_[i];
    return memory_sum_ == before;
  }

  const case_view& claim_;
  strided<std::uint32_t> memory_;
  small_run<General> run_;
  std::uint32_t step_ = 0;
  std::uint32_t length_ = 0;
  std::uint64_t memory_sum_ = 0;
  bool chose_ = false;
  bool faulted_ = false;
  bool has_good_state_ = false;
  std::int64_t* values_;
  std::uint64_t* memories_;
  spike_count* shown_;
};

class case_runner {
 public:
  virtual ~case_runner() = default;

  /// Fewer cases than this leave some of the device idle.
  virtual std::uint32_t least_round() const = 0;

  /// Writes the outcome of each case that does not hold into `outcomes`, in the device's memory, and counts those.
  virtual std::uint64_t run(std::uint64_t first_case, std::uint32_t cases, case_outcome* outcomes) = 0;
};

std::unique_ptr<case_runner> make_cpu_case_runner(const case_view& claim, job& host);

}  // namespace spikemine::snp
