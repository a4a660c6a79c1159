#pragma once

// Numbers the spiking vectors that a mode allows in one state, in mixed radix.

#include <cstdint>

#include "snp/engine/mode_view.hpp"

namespace spikemine::snp {

/// No state's successors are counted beyond this.
inline constexpr std::uint64_t successor_limit = (std::uint64_t{1} << 40) - 1;

/// Both are at most one more than `successor_limit`, and so is the result.
HOST_DEVICE inline std::uint64_t limited_product(std::uint64_t a, std::uint64_t b) {
  const bool vast = (a | b) >> 32 != 0 && highest_bit(a) + highest_bit(b) >= 40;
  return vast || a * b > successor_limit ? successor_limit : a * b;
}

/// Removes the lowest digit of a number in mixed radix, and returns it.
template <class Digit>
HOST_DEVICE Digit take_digit(std::uint64_t& number, Digit base) {
  const std::uint64_t rest = base <= 2 ? number >> (base - 1) : number / base;
  const Digit digit = number - rest * base;
  number = rest;
  return digit;
}

/// `Neurons` shows a state. Its `at(neuron)` gives a view of one, with `choices` (0 unless it can fire) and `contents`;
/// `for_each_ready(visit)` goes through the views of those that can fire, in order; `time_passes()` says whether a
/// delay or an input is under way; and `waiting_shows()` whether a step in which nobody fires can change the state.
template <class Neurons>
class spiking_vectors {
 public:
  HOST_DEVICE spiking_vectors(const mode_view& mode, const Neurons& neurons) : mode_(mode), neurons_(neurons) {
    if (!mode.goes_by_count()) return;
    neurons.for_each_ready([&](const auto& each) {
      if (mode.priority(each.contents.count) > highest_) highest_ = mode.priority(each.contents.count);
    });
  }

  /// 0 if the state halts. Calls `may_fire(neuron)` for each neuron that fires in some of them.
  template <class MayFire>
  HOST_DEVICE std::uint64_t count(MayFire may_fire) const {
    bool acts = false;
    std::uint64_t total = mode_.fires_only_one() ? 0 : 1;
    for_each_in_turn([&](const auto& each) {
      acts = true;
      may_fire(each);
      if (mode_.fires_only_one()) {
        total = total + each.choices < successor_limit ? total + each.choices : successor_limit;
      } else if (mode_.group_count == 0) {
        total = limited_product(total, each.choices + waits_allowed(each));
      }
    });
    if (!acts) return neurons_.time_passes() ? 1 : 0;
    for_each_chain([&](std::uint32_t, std::uint64_t, std::uint64_t ways) { total = limited_product(total, ways + 1); });
    return total == successor_limit ? total : total - idle_loops();
  }

  /// Calls `use(neuron, choice)` for each neuron that fires in one vector, in no set order, and `wait(neuron)` for each
  /// that the bounded mode lets wait.
  template <class Use, class Wait>
  HOST_DEVICE void pick(std::uint64_t number, Use use, Wait wait) const {
    number += idle_loops();
    if (mode_.group_count > 0) return pick_chains(number, use);
    for_each_in_turn([&](const auto& each) {
      if (mode_.fires_only_one()) {
        if (number < each.choices) use(each, number);
        number -= each.choices;  // past the one that fires, it wraps round to more than any have
        return;
      }
      const std::uint32_t waits = waits_allowed(each);
      const std::uint32_t digit = take_digit(number, each.choices + waits);
      if (digit >= waits) {
        use(each, digit - waits);
      } else if (mode_.kind == firing_mode::bounded) {
        wait(each);
      }
    });
  }

 private:
  HOST_DEVICE std::uint32_t waits_allowed(const auto& neuron) const {
    return mode_.may_wait(neuron.contents.pending) ? 1 : 0;
  }

  /// Vector 0 is that in which everyone waits. It is left out if it changes nothing, since it is no step of a search.
  HOST_DEVICE std::uint32_t idle_loops() const {
    return is_asynchronous(mode_.kind) && mode_.kind != firing_mode::bounded && !neurons_.waiting_shows() ? 1 : 0;
  }

  template <class Visit>
  HOST_DEVICE void for_each_in_turn(Visit visit) const {
    neurons_.for_each_ready([&](const auto& each) {
      if (mode_.priority(each.contents.count) == highest_) visit(each);
    });
  }

  /// A chain is the members of some sets of a group that fire together or not at all. Calls `visit(group, sets, ways)`
  /// for each, with the ways in which they can fire.
  template <class Visit>
  HOST_DEVICE void for_each_chain(Visit visit) const {
    const auto can_fire = [&](neuron_id neuron) { return neurons_.at(neuron).choices > 0; };
    for (std::uint32_t group = 0; group < mode_.group_count; ++group) {
      std::uint64_t done = 0;
      mode_.for_each_member(group, [&](group_member first) {
        if ((first.sets & done) != 0 || !can_fire(first.neuron)) return;
        const std::uint64_t sets = mode_.chained(group, first.sets, can_fire);
        std::uint64_t ways = 1;
        for_each_in_chain(group, sets, [&](const auto& each) { ways = limited_product(ways, each.choices); });
        done |= sets;
        visit(group, sets, ways);
      });
    }
  }

  template <class Visit>
  HOST_DEVICE void for_each_in_chain(std::uint32_t group, std::uint64_t sets, Visit visit) const {
    mode_.for_each_member(group, [&](group_member member) {
      if ((member.sets & sets) == 0) return;
      if (const auto each = neurons_.at(member.neuron); each.choices > 0) visit(each);
    });
  }

  template <class Use>
  HOST_DEVICE void pick_chains(std::uint64_t number, Use use) const {
    for_each_chain([&](std::uint32_t group, std::uint64_t sets, std::uint64_t ways) {
      const std::uint64_t digit = take_digit(number, ways + 1);
      if (digit == 0) return;
      std::uint64_t way = digit - 1;
      for_each_in_chain(group, sets, [&](const auto& each) { use(each, take_digit(way, each.choices)); });
    });
  }

  const mode_view& mode_;
  const Neurons& neurons_;
  std::uint32_t highest_ = 1;
};

}  // namespace spikemine::snp
