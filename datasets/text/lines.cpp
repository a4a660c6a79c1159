#include "datasets/text/lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/cells.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t block_bytes = 128 << 10;

/// A quote that is still open after this many bytes is taken for an ordinary character.
constexpr std::size_t longest_quoted_cell = 16 << 10;

/// Where the first line of `text` ends, or npos. Unless `text` is `complete`, also npos if what follows could matter.
std::size_t end_of_line(std::string_view text, bool complete) {
  std::size_t end = text.find('\n');
  if (is_comment(text.substr(0, end))) return end;
  for (std::size_t quote = text.substr(0, end).find('"'); quote != npos;
       quote = text.substr(0, end).find('"', quote + 1)) {
    if (quote > 0 && std::string_view(",;\t| ").find(text[quote - 1]) == npos) continue;
    const std::string_view cell = text.substr(quote, longest_quoted_cell);
    const std::size_t closing = closing_quote(cell);
    if (closing == npos) return complete || cell.size() == longest_quoted_cell ? end : npos;
    quote += closing;
    if (quote > end) end = text.find('\n', quote);
  }
  return end;
}

/// The length of the whole lines that `text` starts with.
std::size_t whole_lines(std::string_view text) {
  if (text.find('"') == npos) return text.rfind('\n') + 1;
  std::size_t length = 0;
  for (std::size_t end = 0; (end = end_of_line(text.substr(length), false)) != npos;) length += end + 1;
  return length;
}

}  // namespace

bool is_comment(std::string_view line) {
  line = trim(line);
  if (line.empty() || (line[0] != '#' && line[0] != '%' && line[0] != '/')) return false;
  for (const std::string_view failed_formula : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(failed_formula)) return false;
  }
  return line[0] != '/' || line.starts_with("//");
}

std::optional<text_line> line_cursor::next() {
  if (rest_.empty()) return std::nullopt;
  const text_line line{rest_.substr(0, has_quotes_ ? end_of_line(rest_, true) : rest_.find('\n')), number_++};
  if (has_quotes_) number_ += std::ranges::count(line.text, '\n');
  rest_.remove_prefix(std::min(line.text.size() + 1, rest_.size()));
  return line;
}

text_stream::text_stream(source& input) : input_(input), decoder_(input.head(), input.encoding()) {
  if (!input.is_text()) input.fail("this is not a text file, as its format requires");
}

bool text_stream::next_block(text_block& block) {
  block.text = unfinished_line_;
  std::size_t length = 0;
  while (length == 0 && !ended_) {
    if (block.text.size() >= longest_line) {
      throw limit_error(fmt::format("{}:{}: this line is past the limit of {}; save the file with a line for each row",
                                    input_.name(), next_number_, format_bytes(longest_line)));
    }
    ended_ = !input_.append_to(undecoded_, std::clamp(block.text.size(), block_bytes, longest_line / 16));
    decoder_.decode(undecoded_, ended_, block.text);
    if (decoder_.met_bad_bytes()) note_bad_bytes(block.text);
    length = ended_ ? block.text.size() : whole_lines(block.text);
  }
  unfinished_line_.assign(block.text, length);
  block.text.resize(length);
  block.first_line = next_number_;
  std::uint32_t breaks = 0;  // narrow, so that the loop runs on wide vectors
  for (const char c : block.text) breaks += c == '\n' ? 1 : 0;
  next_number_ += breaks;
  return length > 0;
}

void text_stream::note_bad_bytes(std::string_view text) {
  if (input_.encoding().empty()) return input_.note_guessed_text();
  const std::string_view before = text.substr(0, text.find(replacement_character));
  input_.fail(next_number_ + std::ranges::count(before, '\n'),
              fmt::format("this line has bytes that are not {}; give --encoding the one that the file was saved in",
                          in_quotes(input_.encoding())));
}

void for_each_row(source& input, char separator, std::uint64_t first_line,
                  const std::function<void(std::span<const std::string_view>, std::uint64_t)>& visit) {
  text_stream text(input);
  cell_splitter splitter(separator);
  for (text_block block; text.next_block(block);) {
    line_cursor lines(block.text, block.first_line);
    while (const auto line = lines.next()) {
      if (line->number < first_line || is_comment(line->text)) continue;
      for (std::string_view rest = line->text; !rest.empty(); rest = splitter.rest()) {
        if (const auto cells = splitter.split(rest); !cells.empty()) visit(cells, line->number);
      }
    }
  }
}

}  // namespace spikemine::datasets
