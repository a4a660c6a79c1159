#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/source.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {

/// A line without its end. Line breaks within a quoted cell do not end it.
struct text_line {
  std::string_view text;
  /// From 1, as an editor shows it.
  std::uint64_t number = 0;
};

/// Whether a line starts with #, % or //, but not with a spreadsheet's error such as #REF!.
bool is_comment(std::string_view line);

/// The lines of a text that is in memory.
class line_cursor {
 public:
  explicit line_cursor(std::string_view text, std::uint64_t first_number = 1)
      : rest_(text), number_(first_number), has_quotes_(text.find('"') != std::string_view::npos) {}

  std::optional<text_line> next();

  /// For a caller that finds the end of the next line by itself; `length` includes that end.
  void skip_line(std::size_t length) {
    rest_.remove_prefix(length);
    ++number_;
  }
  std::string_view rest() const { return rest_; }
  std::uint64_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::uint64_t number_;
  bool has_quotes_;
};

/// Some whole lines of a file.
struct text_block {
  std::string text;
  std::uint64_t first_line = 1;
};

/// Reads a text file of any size as UTF-8.
class text_stream {
 public:
  /// Throws unless `input` is text.
  explicit text_stream(source& input);

  /// False at the end.
  bool next_block(text_block& block);

 private:
  void note_bad_bytes(std::string_view text);

  source& input_;
  text_decoder decoder_;
  std::string undecoded_;
  std::string unfinished_line_;
  std::uint64_t next_number_ = 1;
  bool ended_ = false;
};

/// Calls `visit(cells, line_number)` for each row from `first_line` on that is neither blank nor a comment. A row of
/// more than `cell_splitter::most_cells` comes in several calls.
void for_each_row(source& input, char separator, std::uint64_t first_line,
                  const std::function<void(std::span<const std::string_view>, std::uint64_t)>& visit);

}  // namespace spikemine::datasets
