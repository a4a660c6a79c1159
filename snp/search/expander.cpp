#include "snp/search/expander.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "core/raw_vector.hpp"
#include "snp/search/word_memo.hpp"

namespace spikemine::snp {
namespace {

/// Successors are made this many at a time, so that their slots come from memory together.
constexpr std::uint32_t group_size = 63;

constexpr std::size_t grain = 2048;

struct host_atomics {
  // Loads acquire, which costs x86 nothing, so that the fence has nothing left to do.
  template <class T>
  static T load(T& at) {
    return std::atomic_ref(at).load(std::memory_order_acquire);
  }
  static void acquire() {}
  static std::uint32_t peek(std::uint32_t& at) { return load(at); }

  template <class T>
  static void store(T& at, T value) {
    std::atomic_ref(at).store(value, std::memory_order_relaxed);
  }
  static void release(word& at, word value) { std::atomic_ref(at).store(value, std::memory_order_release); }

  template <class T>
  static T add(T& at, T value) {
    return std::atomic_ref(at).fetch_add(value, std::memory_order_relaxed);
  }

  template <class T>
  static T set_bits(T& at, T bits) {
    return std::atomic_ref(at).fetch_or(bits, std::memory_order_relaxed);
  }

  template <class T>
  static T claim(T& at, T value) {
    T held = 0;
    std::atomic_ref(at).compare_exchange_strong(held, value, std::memory_order_acquire);
    return held;
  }
};

/// For memory that only the calling thread touches.
struct lone_access : host_atomics {
  static std::uint32_t claim(std::uint32_t& at, std::uint32_t value) { return at == 0 ? std::exchange(at, value) : at; }
};

bool survey_on_host(const search_view& search, word_memo& memo, window parents, std::uint32_t parent, bool list_goals) {
  if (search.system.general) return search.survey<host_atomics, true>(parents, parent, list_goals);
  if (!word_memo::suits(search.system)) return search.survey<host_atomics, false>(parents, parent, list_goals);
  const word* state = search.store.state(parents.first_state + parent);
  const state_survey seen =
      memo.survey(search.system, state, [&](std::uint64_t place) { search.mark<host_atomics>(place); });
  return search.note_survey<host_atomics>(parent, state, seen, list_goals);
}

void make_on_host(const search_view& search, word_memo& memo, window parents, std::uint32_t parent,
                  std::uint64_t successor, word* next) {
  if (search.system.general) return search.make_successor<host_atomics, true>(parents, parent, successor, {next, 1});
  if (!word_memo::suits(search.system))
    return search.make_successor<host_atomics, false>(parents, parent, successor, {next, 1});
  memo.make_successor(search.system, search.store.state(parents.first_state + parent),
                      successor - search.offsets[parent], next,
                      [&](std::uint32_t index, word bits) { search.note_carries<host_atomics>(index, bits); });
}

/// Successors on their way into the store.
class successor_group {
 public:
  /// It will be given the successors from `first` to `last`.
  successor_group(const search_view& search, word_memo& memo, std::uint64_t first, std::uint64_t last)
      : search_(search),
        memo_(memo),
        first_(first),
        last_(last),
        words_(std::size_t{group_size + 1} * search.system.words) {}

  bool full() const { return size_ == group_size; }

  void add(window parents, std::uint32_t parent, std::uint64_t successor) {
    make_on_host(search_, memo_, parents, parent, successor, state(size_));
    member& added = members_[size_];
    added.parent = parent;
    added.hash = search_.store.hash(state(size_++));
    added.slot = search_.store.home_slot(added.hash);
  }

  /// Empties the group, and gives the number of new edges.
  std::uint32_t store(const batch& work, edge_counting counting) {
    // Each may wait for the page tables, and they overlap only if they follow each other closely.
    for (const member& each : std::span(members_).first(size_)) __builtin_prefetch(search_.store.slots + each.slot, 1);
    for (std::uint64_t waiting = low_bits(size_); waiting != 0;) waiting = try_to_store(waiting);
    std::uint32_t edges = 0;
    for (const member& each : std::span(members_).first(std::exchange(size_, 0))) {
      const bool has_all_siblings = search_.offsets[each.parent] >= first_ && search_.offsets[each.parent + 1] <= last_;
      const bool is_new = has_all_siblings ? search_.is_new_edge<lone_access>(work, counting, each.parent, each.slot)
                                           : search_.is_new_edge<host_atomics>(work, counting, each.parent, each.slot);
      edges += is_new ? 1 : 0;
    }
    return edges;
  }

 private:
  struct member {
    word hash;
    std::uint32_t parent;
    std::uint32_t slot;
  };

  word* state(std::uint32_t i) { return words_.data() + std::size_t{i} * search_.system.words; }

  /// Takes and gives a bit for each member that has no slot yet.
  std::uint64_t try_to_store(std::uint64_t waiting) {
    std::uint64_t claimed = 0;
    std::uint64_t blocked = 0;
    for (; waiting != 0; waiting &= waiting - 1) {
      const int i = std::countr_zero(waiting);
      const probe_outcome outcome = search_.store.probe<host_atomics>(state(i), members_[i].hash, members_[i].slot);
      claimed |= std::uint64_t{outcome == probe_outcome::claimed} << i;
      blocked |= std::uint64_t{outcome == probe_outcome::blocked} << i;
    }
    if (claimed == 0) return blocked;
    auto number = host_atomics::add<std::uint64_t>(search_.totals->states, std::popcount(claimed));
    for (; claimed != 0; claimed &= claimed - 1) {
      const int i = std::countr_zero(claimed);
      search_.store.publish<host_atomics>(state(i), members_[i].hash, members_[i].slot, number++);
    }
    return blocked;
  }

  const search_view search_;
  word_memo& memo_;
  std::uint64_t first_;
  std::uint64_t last_;
  raw_vector<word> words_;  // making a successor also uses the room of the one after it
  std::array<member, group_size> members_{};
  std::uint32_t size_ = 0;
};

/// Calls `visit(parent, successor)` for the successors of a batch from `begin` to `end`.
void for_each_successor(const search_view& search, const batch& work, std::size_t begin, std::size_t end,
                        const auto& visit) {
  std::uint32_t parent = last_at_most(search.offsets, work.first_parent, work.last_parent, work.first + begin);
  for (std::uint64_t successor = work.first + begin; successor < work.first + end; ++successor) {
    while (search.offsets[parent + 1] <= successor) ++parent;
    visit(parent, successor);
  }
}

class cpu_expander final : public expander {
 public:
  cpu_expander(std::uint32_t words_per_state, job& host)
      : threads_(host.threads()),
        grain_(std::max<std::size_t>(grain / divide_up(words_per_state, 8U), group_size)),
        memos_(threads_.size()) {}

  std::uint32_t best_batch_size() const override { return 1U << 20; }

  void survey(const search_view& search, window parents, bool list_goals) override {
    std::vector<std::uint64_t> range_totals(divide_up(parents.size, grain_) + 1);
    threads_.for_ranges(parents.size, grain_, [&](std::size_t begin, std::size_t end, unsigned worker) {
      const search_view own = search;
      std::uint64_t halting = 0;
      for (std::size_t i = begin; i < end; ++i)
        halting += survey_on_host(own, memos_[worker], parents, i, list_goals) ? 1 : 0;
      host_atomics::add(own.totals->halting, halting);
      range_totals[begin / grain_ + 1] = std::reduce(own.offsets + begin, own.offsets + end);
    });
    std::partial_sum(range_totals.begin(), range_totals.end(), range_totals.begin());
    threads_.for_ranges(parents.size, grain_, [&](std::size_t begin, std::size_t end, unsigned) {
      std::uint64_t total = range_totals[begin / grain_];
      for (std::size_t i = begin; i < end; ++i) total += std::exchange(search.offsets[i], total);
    });
    search.offsets[parents.size] = range_totals.back();
  }

  batch batch_from(const search_view& search, window parents, std::uint32_t first_parent,
                   std::uint64_t limit) override {
    return search.batch_from(parents, first_parent, limit);
  }

  void expand(const search_view& search, window parents, const batch& work, edge_counting counting) override {
    threads_.for_ranges(work.size(), grain_, [&](std::size_t begin, std::size_t end, unsigned worker) {
      successor_group group(search, memos_[worker], work.first + begin, work.first + end);
      std::uint64_t edges = 0;
      for_each_successor(search, work, begin, end, [&](std::uint32_t parent, std::uint64_t successor) {
        group.add(parents, parent, successor);
        if (group.full()) edges += group.store(work, counting);
      });
      host_atomics::add(search.totals->edges, edges + group.store(work, counting));
    });
  }

  void match(const search_view& search, window parents, const batch& work, const word* target) override {
    threads_.for_ranges(work.size(), grain_, [&](std::size_t begin, std::size_t end, unsigned worker) {
      raw_vector<word> made(2 * std::size_t{search.system.words});
      for_each_successor(search, work, begin, end, [&](std::uint32_t parent, std::uint64_t successor) {
        make_on_host(search, memos_[worker], parents, parent, successor, made.data());
        search.match<host_atomics>(parent, successor, {made.data(), 1}, target);
      });
    });
  }

  void index(const store_view& store, std::uint64_t states) override {
    threads_.for_ranges(states, 8 * grain_, [&](std::size_t begin, std::size_t end, unsigned) {
      std::array<word, group_size> hashes{};
      for (std::size_t first = begin; first < end; first += group_size) {
        const std::size_t size = std::min<std::size_t>(group_size, end - first);
        for (std::size_t i = 0; i < size; ++i) hashes[i] = store.hash(store.state(first + i));
        for (std::size_t i = 0; i < size; ++i) __builtin_prefetch(store.slots + store.home_slot(hashes[i]), 1);
        for (std::size_t i = 0; i < size; ++i) store.index<host_atomics>(first + i, hashes[i]);
      }
    });
  }

 private:
  thread_pool& threads_;
  std::size_t grain_;
  std::vector<word_memo> memos_;  // by worker; an expander serves one search
};

}  // namespace

std::unique_ptr<expander> make_cpu_expander(std::uint32_t words_per_state, job& host) {
  return std::make_unique<cpu_expander>(words_per_state, host);
}

}  // namespace spikemine::snp
