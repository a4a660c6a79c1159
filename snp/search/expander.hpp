#pragma once

// The inner loops of the search, and the rules of its hash table.
//
// States are appended to one array, so a level is a range of state numbers. The table probes linearly. Its slot holds a
// state of one word itself, and otherwise a 31-bit tag and the state's number; equal tags compare whole states. A
// thread claims an empty slot as pending, takes a number, writes the state and publishes the number. One that meets a
// pending slot with its own tag tries again, but only after its own warp or batch has published.

#include <cstdint>
#include <memory>

#include "snp/search/packed_step.hpp"

namespace spikemine::snp {

struct search_totals {
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  std::uint64_t halting = 0;
  /// The entries of `search_view::found`.
  std::uint64_t found = 0;
  std::uint64_t overflowed = 0;
};

/// The states that were last surveyed. Their successors are numbered in the order of the parents.
struct window {
  std::uint64_t first_state = 0;
  std::uint32_t size = 0;
};

/// Consecutive successors: all those of some parents of a window, or some of one parent's.
struct batch {
  std::uint32_t first_parent = 0;
  std::uint32_t last_parent = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  HOST_DEVICE std::uint64_t size() const { return last - first; }
};

/// Only siblings can repeat an edge, and a slot names a successor as long as the table stays as it is.
enum class edge_counting {
  none,
  /// Each parent has a small set of slots in `search_view::sibling_sets`, which must be zero.
  by_sibling_sets,
  /// For one parent with more than a batch of successors, all stored already: a bit for each slot.
  by_slot_bits
};

enum class probe_outcome { present, claimed, blocked };

struct store_view {
  std::uint32_t words;
  std::uint32_t block_shift;
  word* const* blocks;
  word* slots;
  std::uint32_t slot_count;

  HOST_DEVICE word* state(std::uint64_t number) const {
    return blocks[number >> block_shift] + (number & low_bits(block_shift)) * words;
  }

  template <class Words>
  HOST_DEVICE word hash(const Words& of) const {
    word mixed = 0;
    for (std::uint32_t i = 0; i < words; ++i) mixed = mix(mixed ^ of[i]);
    return mixed;
  }

  HOST_DEVICE std::uint32_t home_slot(word hashed) const { return (hashed >> 32) * slot_count >> 32; }

  /// Looks for a state from `slot` on, and leaves `slot` where it stopped.
  template <class Atomics, class Words>
  HOST_DEVICE probe_outcome probe(const Words& wanted, word hashed, std::uint32_t& slot) const {
    const word claim = entry(wanted, hashed, pending);
    for (;; slot = following(slot)) {
      word held = Atomics::load(slots[slot]);
      if (held == 0) held = Atomics::claim(slots[slot], claim);
      if (held == 0) return probe_outcome::claimed;
      if (held == claim) return words == 1 ? probe_outcome::present : probe_outcome::blocked;
      if (words > 1 && held >> 32 == claim >> 32 && is_stored_at<Atomics>(wanted, held & pending)) {
        return probe_outcome::present;
      }
    }
  }

  template <class Atomics, class Words>
  HOST_DEVICE void publish(const Words& added, word hashed, std::uint32_t slot, std::uint64_t number) const {
    word* place = state(number);
    for (std::uint32_t i = 0; i < words; ++i) place[i] = added[i];
    if (words > 1) Atomics::release(slots[slot], entry(added, hashed, number));
  }

  /// Enters a stored state into a new table.
  template <class Atomics>
  HOST_DEVICE void index(std::uint64_t number, word hashed) const {
    const word added = entry(state(number), hashed, number);
    for (std::uint32_t slot = home_slot(hashed); Atomics::claim(slots[slot], added) != 0;) slot = following(slot);
  }

 private:
  static constexpr word pending = 0xffffffff;

  template <class Words>
  HOST_DEVICE word entry(const Words& of, word hashed, word number) const {
    return word{1} << 63 | (words == 1 ? of[0] : hashed << 32 | number);
  }

  HOST_DEVICE std::uint32_t following(std::uint32_t slot) const { return slot + 1 == slot_count ? 0 : slot + 1; }

  template <class Atomics, class Words>
  HOST_DEVICE bool is_stored_at(const Words& wanted, std::uint64_t number) const {
    Atomics::acquire();
    word* stored = state(number);
    word difference = 0;
    for (std::uint32_t i = 0; i < words; ++i) difference |= Atomics::load(stored[i]) ^ wanted[i];
    return difference == 0;
  }
};

/// An entry of `search_view::found`: a parent of the window, and one of its choices.
struct found_entry {
  word packed = 0;

  HOST_DEVICE static found_entry of(std::uint32_t parent, std::uint64_t choice) {
    return {word{parent} << 40 | choice};
  }
  std::uint32_t parent() const { return packed >> 40; }
  std::uint64_t choice() const { return packed & successor_limit; }
};

/// `Atomics` is a device's operations on memory that threads share: relaxed `load`, `store`, `add` and `set_bits`;
/// `peek`, a load that may be stale; `claim`, which replaces only 0; `release`, a store; and `acquire`, a fence. They
/// return what was there before.
struct search_view {
  packed_system system;
  store_view store;
  search_totals* totals;
  /// For each parent of the window, the number of its first successor; then their total.
  std::uint64_t* offsets;
  found_entry* found;
  std::uint32_t* sibling_sets;
  std::uint32_t* slot_bits;
  /// For each word of a state, the carries out of its counts.
  word* carries;
  /// Null unless the use of rules is of interest.
  std::uint32_t* marks;

  /// Leaves the number of a parent's successors in `offsets`, lists it if it is a goal, and says whether it halts.
  template <class Atomics, bool General>
  HOST_DEVICE bool survey(window parents, std::uint32_t parent, bool list_goals) const {
    const word* state = store.state(parents.first_state + parent);
    const state_survey seen = system.survey<General>(state, [&](std::uint64_t place) { mark<Atomics>(place); });
    return note_survey<Atomics>(parent, state, seen, list_goals);
  }

  template <class Atomics>
  HOST_DEVICE void mark(std::uint64_t place) const {
    if (marks != nullptr && Atomics::peek(marks[place]) == 0) Atomics::store(marks[place], 1U);
  }

  template <class Atomics>
  HOST_DEVICE bool note_survey(std::uint32_t parent, const word* state, state_survey seen, bool list_goals) const {
    offsets[parent] = seen.successors;
    if (list_goals && system.is_goal(state, seen.halting)) list<Atomics>(parent, 0);
    return seen.halting;
  }

  /// As many whole parents from `first_parent` on as have at most `limit` successors, but at least one.
  HOST_DEVICE batch batch_from(window parents, std::uint32_t first_parent, std::uint64_t limit) const {
    const std::uint64_t first = offsets[first_parent];
    const std::uint32_t last_parent = last_at_most(offsets, first_parent + 1, parents.size + 1, first + limit);
    return {first_parent, last_parent, first, offsets[last_parent]};
  }

  template <class Atomics, bool General>
  HOST_DEVICE void make_successor(window parents, std::uint32_t parent, std::uint64_t successor,
                                  strided<word> next) const {
    const word* state = store.state(parents.first_state + parent);
    snp::make_successor<General>(system, state, successor - offsets[parent], next,
                                 [&](std::uint32_t index, word bits) { note_carries<Atomics>(index, bits); });
  }

  template <class Atomics>
  HOST_DEVICE void note_carries(std::uint32_t index, word bits) const {
    Atomics::set_bits(carries[index], bits);
    Atomics::store(totals->overflowed, std::uint64_t{1});
  }

  /// Lists a successor that was just made, if it is `target`.
  template <class Atomics>
  HOST_DEVICE void match(std::uint32_t parent, std::uint64_t successor, strided<word> made, const word* target) const {
    for (std::uint32_t i = 0; i < system.words; ++i) {
      if (made[i] != target[i]) return;
    }
    list<Atomics>(parent, successor - offsets[parent]);
  }

  /// Whether this is the first of a parent's successors to end in `slot`.
  template <class Atomics>
  HOST_DEVICE bool is_new_edge(const batch& work, edge_counting counting, std::uint32_t parent,
                               std::uint32_t slot) const {
    if (counting == edge_counting::none) return false;
    if (counting == edge_counting::by_slot_bits) {
      return (Atomics::set_bits(slot_bits[slot / 32], 1U << slot % 32) >> slot % 32 & 1) == 0;
    }
    const std::uint32_t size = 2 * (offsets[parent + 1] - offsets[parent]);
    if (size == 2) return true;
    std::uint32_t* set = sibling_sets + 2 * (offsets[parent] - work.first);
    for (std::uint32_t i = word{slot * 0x9e3779b9U} * size >> 32;; i = i + 1 == size ? 0 : i + 1) {
      const std::uint32_t held = Atomics::claim(set[i], slot + 1);
      if (held == 0 || held == slot + 1) return held == 0;
    }
  }

 private:
  template <class Atomics>
  HOST_DEVICE void list(std::uint32_t parent, std::uint64_t choice) const {
    found[Atomics::add(totals->found, std::uint64_t{1})] = found_entry::of(parent, choice);
  }
};

/// Each operation adds to `search_view::totals`.
class expander {
 public:
  virtual ~expander() = default;

  /// The most parents of a window, and the most successors of a batch, that suit the device; at most 2^24.
  virtual std::uint32_t best_batch_size() const = 0;

  /// Surveys every parent, and turns `offsets` into running totals.
  virtual void survey(const search_view& search, window parents, bool list_goals) = 0;

  virtual batch batch_from(const search_view& search, window parents, std::uint32_t first_parent,
                           std::uint64_t limit) = 0;

  /// Stores the successors that are new. The store must have room for them all.
  virtual void expand(const search_view& search, window parents, const batch& work, edge_counting counting) = 0;

  /// Lists the successors that are `target`, which is in the device's memory.
  virtual void match(const search_view& search, window parents, const batch& work, const word* target) = 0;

  /// Enters the first states into a table of zeros.
  virtual void index(const store_view& store, std::uint64_t states) = 0;
};

std::unique_ptr<expander> make_cpu_expander(std::uint32_t words_per_state, job& host);

}  // namespace spikemine::snp
