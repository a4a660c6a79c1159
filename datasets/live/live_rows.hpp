#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/stopwatch.hpp"
#include "datasets/live/live_source.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/row_parser.hpp"

namespace spikemine::datasets {

/// Parses a table with one spike a row from bytes that come in any pieces, by the rules for a file. Its layout is
/// settled by as few rows as will do.
class live_rows {
 public:
  /// Messages call it `name`. The references must outlive it.
  live_rows(std::string name, const read_options& options, live_channels& channels, complaints& bad_rows,
            const warning_sink& warn);
  live_rows(const live_rows&) = delete;
  live_rows& operator=(const live_rows&) = delete;

  /// Adds the spikes of the lines that `bytes` complete. Throws `input_error` only if this is no such table.
  void add(std::string_view bytes, bool last, live_batch& batch);

 private:
  void start_decoding();
  void take_whole_lines(std::string_view text);
  bool settle_layout(bool last);
  void settle_decimal_mark();
  void parse_lines(live_batch& batch);
  void parse(const text_block& block, live_batch& batch);
  channel_id id_of(const named_channel& found, live_batch& batch);
  void doubt_whole_seconds(std::span<const tick> times, bool last);

  std::string name_;
  const read_options& options_;
  live_channels& channels_;
  complaints& bad_rows_;
  const warning_sink& warn_;

  std::optional<text_decoder> decoder_;
  std::string undecoded_;
  std::string unfinished_line_;
  bool is_line_too_long_ = false;
  std::uint64_t next_line_ = 1;
  /// Whole lines that are not parsed yet.
  text_block lines_;

  /// Since the layout was first found to be in doubt.
  std::optional<stopwatch> in_doubt_;
  std::optional<source> head_;
  table_layout layout_;
  std::optional<time_parser> times_;
  bool is_mark_open_ = false;
  std::optional<row_parser> parser_;
  /// The stream's number for each channel of the parser.
  std::vector<channel_id> ids_;
  /// Whether labels such as B2_11 name wells. The first channel decides.
  std::optional<bool> labels_name_wells_;
  /// While no unit is known and no time has had a fraction: how many there were.
  std::optional<std::size_t> whole_seconds_;
};

}  // namespace spikemine::datasets
