#pragma once

// A mode is a rule of choice: which of the neurons that can fire do. This has what the modes mean, and how a run draws
// from them. snp/search/spiking_vectors.hpp numbers all that they allow.

#include <cstdint>

#include "core/arithmetic.hpp"
#include "snp/engine/engine.hpp"
#include "snp/engine/neuron.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::snp {

/// Makes the choices of one run from nothing but the seed, the run's number, the step and the neuron.
class random_chooser {
 public:
  HOST_DEVICE random_chooser(std::uint32_t seed, std::uint64_t run) : key_(mix((std::uint64_t{seed} << 32) + run)) {}

  /// One of a neuron's applicable rules.
  HOST_DEVICE std::uint32_t operator()(std::uint32_t step, neuron_id neuron, std::uint32_t choices) const {
    if (choices == 1) return 0;
    return ((draw(step, neuron) >> 32) * choices) >> 32;
  }

  /// Whether a neuron that may wait would rather fire.
  HOST_DEVICE bool is_willing(std::uint32_t step, neuron_id neuron) const { return (draw(step, neuron) & 1) != 0; }

  /// In one step no two neurons have the same, since MurmurHash3's finalizer is a bijection.
  HOST_DEVICE std::uint32_t ticket(std::uint32_t step, neuron_id neuron) const {
    std::uint32_t x = static_cast<std::uint32_t>(draw(step, 0)) + neuron;
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
  }

 private:
  HOST_DEVICE std::uint64_t draw(std::uint32_t step, neuron_id neuron) const {
    return mix(key_ + (std::uint64_t{step} << 32) + neuron);
  }

  std::uint64_t key_;
};

/// The sets of a locally synchronous system that overlap, directly or through others, are a group. A neuron in no set
/// is a group of its own.
struct group_member {
  /// A bit for each of the group's sets that it is in.
  std::uint64_t sets = 0;
  neuron_id neuron = 0;
};

/// An open neuron keeps a note for the mode in `neuron_contents::pending`. In the bounded mode that is how long it has
/// waited; in a locally synchronous run, whether it fires in this step.
struct mode_view {
  firing_mode kind;
  std::uint32_t bound;
  /// None unless the mode is locally synchronous.
  std::uint32_t group_count;
  const std::uint32_t* group_starts;
  const group_member* members;

  HOST_DEVICE bool may_wait(std::uint32_t waited) const {
    return kind == firing_mode::bounded ? waited + 1 < bound : is_asynchronous(kind);
  }

  HOST_DEVICE bool fires_only_one() const {
    return kind == firing_mode::sequential || kind == firing_mode::max_sequential ||
           kind == firing_mode::min_sequential;
  }

  HOST_DEVICE bool goes_by_count() const { return kind > firing_mode::sequential; }

  /// Of the neurons that can fire, only those with the highest may. It is never 0.
  HOST_DEVICE std::uint32_t priority(spike_count count) const {
    if (!goes_by_count()) return 1;
    return kind <= firing_mode::max_sequential ? held_in(count) : ~held_in(count);
  }

  /// Calls `visit(member)` for each member of a group.
  template <class Visit>
  HOST_DEVICE void for_each_member(std::uint32_t group, Visit visit) const {
    for (std::uint32_t i = group_starts[group]; i < group_starts[group + 1]; ++i) visit(members[i]);
  }

  /// The sets of a group that fire if these do: a neuron that `can_fire` takes all its sets along.
  template <class CanFire>
  HOST_DEVICE std::uint64_t chained(std::uint32_t group, std::uint64_t sets, CanFire can_fire) const {
    for (std::uint64_t before = 0; before != sets;) {
      before = sets;
      for_each_member(group, [&](group_member each) {
        if ((each.sets & sets) != 0 && (each.sets & ~sets) != 0 && can_fire(each.neuron)) sets |= each.sets;
      });
    }
    return sets;
  }

  // A step of a run starts with a ballot. In a sequential mode that finds the highest `rank` of the neurons that can
  // fire, and in the locally synchronous mode it polls each group. Then each of those neurons `takes_turn` or not.

  HOST_DEVICE bool has_ballot() const { return is_sequential(kind) || kind == firing_mode::locally_synchronous; }

  HOST_DEVICE std::uint64_t rank(const random_chooser& choose, std::uint32_t step, neuron_id neuron,
                                 spike_count count) const {
    return std::uint64_t{priority(count)} << 32 | (fires_only_one() ? choose.ticket(step, neuron) : 0);
  }

  /// Calls `set_note(neuron, note)` for each member that can fire.
  template <class CanFire, class SetNote>
  HOST_DEVICE void poll(std::uint32_t group, const random_chooser& choose, std::uint32_t step, CanFire can_fire,
                        SetNote set_note) const {
    std::uint64_t started = 0;
    for_each_member(group, [&](group_member each) {
      if (can_fire(each.neuron) && choose.is_willing(step, each.neuron)) started |= each.sets;
    });
    const std::uint64_t firing = chained(group, started, can_fire);
    for_each_member(group, [&](group_member each) {
      if (can_fire(each.neuron)) set_note(each.neuron, (each.sets & firing) != 0 ? 1U : 0U);
    });
  }

  /// Whether a neuron that can fire does. If not, it notes the wait.
  HOST_DEVICE bool takes_turn(const random_chooser& choose, std::uint32_t step, neuron_id neuron,
                              std::uint64_t highest_rank, neuron_contents& own) const {
    if (is_sequential(kind)) return rank(choose, step, neuron, own.count) == highest_rank;
    if (kind == firing_mode::locally_synchronous) return own.pending != 0;
    if (!may_wait(own.pending) || choose.is_willing(step, neuron)) return true;
    if (kind == firing_mode::bounded) ++own.pending;
    return false;
  }
};

/// Throws `limit_error` for a group of more than 64 sets.
mode_view place_mode(const network& system, arena& memory);

}  // namespace spikemine::snp
