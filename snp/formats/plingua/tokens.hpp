#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spikemine::snp::plingua {

/// Any other character is a `symbol`, for the parser to refuse. A comment or a quote that never ends is `unclosed`.
enum class token_kind : std::uint8_t { name, numeral, text_variable, directive, quoted, symbol, unclosed, end };

struct token {
  /// A directive keeps its @, and a text variable its $; quoted text loses its quotes.
  std::string_view text;
  std::uint32_t line = 0;
  token_kind kind = token_kind::end;
  bool starts_line = true;
  /// The offset of a // that ended the line of the token before. It was taken for a comment.
  std::optional<std::size_t> slashes;

  /// Whether it is this name or symbol.
  bool is(std::string_view wanted) const { return kind != token_kind::quoted && text == wanted; }
  /// The same for a keyword or a directive, which may be in either case.
  bool is_word(std::string_view lower) const;
};

/// Goes through a file's tokens. A copy is a place to come back to.
class token_cursor {
 public:
  explicit token_cursor(std::string_view text) : text_(text) { advance(); }

  const token& next() const { return next_; }
  /// Just past `next`.
  std::size_t offset() const { return offset_; }
  /// Of the token before `next`.
  std::uint32_t line_before() const { return line_before_; }
  void advance();

  /// Takes the slashes before `next` for an operator, and goes on from them.
  void reread_slashes();

 private:
  /// Returns false at a comment that is never closed.
  bool skip_blanks(token& found);

  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t line_before_ = 0;
  token next_;
};

}  // namespace spikemine::snp::plingua
