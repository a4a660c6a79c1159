#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "snp/search/packed.hpp"
#include "snp/search/question.hpp"

namespace spikemine::snp {

using packed_state = std::vector<word>;

/// Where each part of a state lies, and the system packed to match. Its arguments must outlive it.
class state_layout {
 public:
  /// Each count gets at least its `count_bits`, and a share of what its word has to spare.
  state_layout(const network& system, const rule_tables& tables, const question& asked,
               std::span<const std::uint8_t> count_bits);

  const network& system() const { return system_; }
  const question& asked() const { return asked_; }
  std::uint32_t words() const { return masks_.size(); }

  /// The layout must outlive the arena.
  packed_system place(arena& memory) const;

  /// Nothing if it does not fit, and so was never reached.
  std::optional<packed_state> pack(const state& unpacked) const;
  state unpack(const word* packed) const;
  /// The first state of each case, end to end. No count of a case may be larger than the system's own.
  std::vector<word> starts() const;
  std::uint32_t case_of(const word* packed) const { return shape_.case_number.read(packed); }
  std::uint32_t number(const word* packed) const { return shape_.number.read(packed); }

  /// With its sign, if it has one.
  std::uint32_t most_count_bits() const { return system_.has_anti_spikes() ? 32 : 31; }

  /// Raises `count_bits` for the counts that these carries came out of. Throws if one can have no more bits.
  void widen(std::span<std::uint8_t> count_bits, std::span<const word> carries, std::uint64_t step) const;

  /// One for each cell of each neuron's table.
  std::uint64_t mark_count() const { return mark_count_; }
  std::vector<rule_number> unused_rules(std::span<const std::uint32_t> marks) const;

 private:
  bool is_stored(neuron_id neuron) const;
  void size_neurons(std::span<const std::uint8_t> count_bits);
  void place_neurons();
  void close_word(std::span<const neuron_id> neurons, std::uint32_t spare_bits);
  field add_field(std::uint32_t bits);
  void pack_rows();
  void place_history();
  void mark_used(const marked_table& of, std::span<const std::uint32_t> marks, std::vector<bool>& used) const;

  const network& system_;
  const rule_tables& tables_;
  const question& asked_;
  std::vector<packed_source> sources_;
  std::vector<marked_table> anti_tables_;
  std::vector<row_part> parts_;
  std::vector<word_masks> masks_;
  std::vector<neuron_id> owners_;
  std::vector<packed_observer> observers_;
  std::uint32_t free_bits_ = 0;  // at the bottom of the last word
  std::uint64_t mark_count_ = 0;
  packed_system shape_{};  // all but the pointers
};

}  // namespace spikemine::snp
