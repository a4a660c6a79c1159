#include "snp/search/state_store.hpp"

#include <algorithm>
#include <bit>

#include <spikemine/error.hpp>

namespace spikemine::snp {
namespace {

/// The table is never more than 60% full, and has 32-bit slot numbers.
constexpr std::uint64_t slots_for(std::uint64_t states) { return states * 5 / 3 + 1; }
constexpr std::uint64_t most_states = 2'500'000'000;

/// With the slot's bit, for counting edges.
constexpr std::uint64_t table_bytes_per_state = 14;

}  // namespace

state_store::state_store(engine& device, expander& loops, std::uint32_t words, std::uint64_t spare_bytes)
    : device_(device), loops_(loops) {
  const std::uint64_t bytes = device.available() - std::min(device.available(), spare_bytes);
  const std::uint64_t state_bytes = words * sizeof(word);
  const std::uint64_t states = std::min(bytes / (state_bytes + table_bytes_per_state), most_states);
  const std::uint64_t per_block =
      std::bit_floor(std::max<std::uint64_t>(std::min(states / 64, loops.best_batch_size() * 8 / state_bytes), 1));
  capacity_ = states / per_block * per_block;
  directory_ = device.allocate(capacity_ / per_block * sizeof(word*));
  view_ = {words, static_cast<std::uint32_t>(std::countr_zero(per_block)), static_cast<word**>(directory_.get())};
}

bool state_store::make_room(std::uint64_t stored, std::uint64_t more) {
  const std::uint64_t needed = stored + more;
  if (needed > capacity_) return false;
  try {
    while (blocks_.size() << view_.block_shift < needed) {
      blocks_.push_back(device_.allocate(view_.words * sizeof(word) << view_.block_shift));
      device_.write(blocks_.back().get(), static_cast<void**>(directory_.get()) + blocks_.size() - 1);
    }
    if (slots_for(needed) <= view_.slot_count) return true;
    slots_.reset();  // the states themselves are the source of the new table
    const std::uint64_t slots =
        std::min(std::max({4 * std::uint64_t{view_.slot_count}, 2 * slots_for(needed), std::uint64_t{64}}),
                 slots_for(capacity_));
    slots_ = device_.allocate(slots * sizeof(word));
    view_.slots = static_cast<word*>(slots_.get());
    view_.slot_count = slots;
  } catch (const limit_error&) {
    capacity_ = 0;  // another program has taken the memory
    return false;
  }
  device_.zero(view_.slots, view_.slot_count * sizeof(word));
  loops_.index(view_, stored);
  return true;
}

void state_store::start_with(std::span<const word> first) {
  const std::uint64_t count = first.size() / view_.words;
  if (!make_room(0, count)) throw limit_error("the memory budget does not hold one state; raise --memory-limit");
  const std::size_t block_words = std::size_t{view_.words} << view_.block_shift;
  for (std::size_t done = 0; done < first.size(); done += block_words) {
    device_.copy(&first[done], blocks_[done / block_words].get(),
                 std::min(block_words, first.size() - done) * sizeof(word));
  }
  loops_.index(view_, count);
}

std::vector<word> state_store::read(std::uint64_t first, std::uint64_t count) const {
  std::vector<word> states(count * view_.words);
  for (std::uint64_t done = 0; done < count;) {
    const std::uint64_t within = (first + done) & low_bits(view_.block_shift);
    const std::uint64_t taken = std::min(count - done, (word{1} << view_.block_shift) - within);
    const word* block = static_cast<const word*>(blocks_[(first + done) >> view_.block_shift].get());
    device_.copy(block + within * view_.words, &states[done * view_.words], taken * view_.words * sizeof(word));
    done += taken;
  }
  return states;
}

std::vector<word> state_store::gather(std::span<const std::uint64_t> numbers) const {
  constexpr std::uint64_t words_per_read = 1U << 16;  // costs about as much as starting a copy
  std::vector<word> states;
  for (auto next = numbers.begin(); next != numbers.end();) {
    const std::uint64_t first = *next;
    const auto end = std::upper_bound(next, numbers.end(), first + words_per_read / view_.words);
    const std::vector<word> near = read(first, end[-1] - first + 1);
    for (; next != end; ++next) {
      const word* state = &near[(*next - first) * view_.words];
      states.insert(states.end(), state, state + view_.words);
    }
  }
  return states;
}

}  // namespace spikemine::snp
