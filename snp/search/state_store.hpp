#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "snp/search/expander.hpp"

namespace spikemine::snp {

/// Owns the states of a search and their hash table, on a device, and grows both within what is left of its budget.
/// States lie in blocks, so growing never copies them.
class state_store {
 public:
  /// Leaves `spare_bytes` of the budget to others.
  state_store(engine& device, expander& loops, std::uint32_t words, std::uint64_t spare_bytes);

  const store_view& view() const { return view_; }
  std::uint64_t bytes(std::uint64_t states) const { return (states * view_.words + view_.slot_count) * sizeof(word); }

  /// Makes room for `more` states beyond those `stored`; false if the budget does not allow it.
  bool make_room(std::uint64_t stored, std::uint64_t more);

  /// Stores the first states, which lie end to end and are distinct.
  void start_with(std::span<const word> first);

  /// Brings states to the host, end to end.
  std::vector<word> read(std::uint64_t first, std::uint64_t count) const;

  /// Like `read`, for ascending numbers.
  std::vector<word> gather(std::span<const std::uint64_t> numbers) const;

 private:
  engine& device_;
  expander& loops_;
  std::uint64_t capacity_ = 0;
  std::vector<std::shared_ptr<void>> blocks_;
  std::shared_ptr<void> directory_;
  std::shared_ptr<void> slots_;
  store_view view_{};
};

}  // namespace spikemine::snp
