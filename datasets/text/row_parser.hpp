#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "datasets/channel_table.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/table_layout.hpp"

namespace spikemine::datasets {

/// A channel as the cells of a row name it.
struct named_channel {
  std::string electrode;
  /// Empty unless units are numbered within electrodes.
  std::string unit;
  std::string well;
};

/// What one block of a table holds. Channels have the numbers that its parser gave them.
struct block_content {
  /// Those that the parser had not met before, in the order of their numbers.
  std::vector<named_channel> new_channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  /// Positions and qualities.
  std::vector<std::pair<channel_id, channel>> details;
  std::vector<std::string> wells;
  std::vector<tick> triggers;
  recording_notes notes;
  /// The first comment that would be a spike if its mark were part of a channel's label.
  std::uint64_t doubtful_comment = 0;
};

/// Parses blocks of a text with one spike a row. Each thread has its own.
class row_parser {
 public:
  row_parser(const table_layout& layout, const time_parser& times);

  block_content parse(const text_block& block);

 private:
  using cell_span = std::span<const std::string_view>;

  std::size_t parse_plain_row(std::string_view text, std::uint64_t line);
  void parse_row(const text_line& line);
  void look_at_comment(cell_span cells, std::uint64_t line);
  void check_long_row(cell_span cells, std::uint64_t line) const;
  std::string_view text_at(cell_span cells, role of) const;
  channel_id channel_in(cell_span cells, std::uint64_t line);
  channel_id id_of(std::string_view label, std::string_view well, std::uint64_t line);
  channel_id id_of_unit(std::string_view label, std::string_view unit, std::string_view well, std::uint64_t line);
  void add_channel(std::string_view label, std::string_view unit, std::string_view well, std::uint64_t line);

  const table_layout& layout_;
  const time_parser& times_;
  cell_splitter splitter_;
  /// The characters that a plain cell cannot hold.
  std::array<bool, 256> ends_plain_cell_{};
  channel_table channels_;
  std::string label_with_unit_;
  block_content content_;
};

}  // namespace spikemine::datasets
