#include "snp/formats/plingua/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

#include "snp/formats/reading.hpp"

namespace spikemine::snp::plingua {
namespace {

bool is_name_letter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

/// Of the number that `text` starts with, such as 12, .5 or 1.5e-3; 0 if there is none.
std::size_t number_length(std::string_view text) {
  std::size_t length = 0;
  const auto take_digits_from = [&](std::size_t at) {
    for (; has_digit_at(text, at); ++at) length = at + 1;
  };
  take_digits_from(0);
  if (text.substr(length).starts_with('.')) take_digits_from(length + 1);
  if (length > 0 && text.substr(length, 1).find_first_of("eE") == 0) {
    take_digits_from(length + 1 + (text.substr(length + 1, 1).find_first_of("+-") == 0 ? 1 : 0));
  }
  return length < text.size() && is_name_letter(text[length]) ? 0 : length;
}

std::pair<std::string_view, token_kind> first_token(std::string_view text) {
  if (text.empty()) return {text, token_kind::end};
  if (text[0] == '"') {
    const std::size_t end = text.find_first_of("\"\n", 1);
    if (end == std::string_view::npos || text[end] != '"') return {text.substr(0, 1), token_kind::unclosed};
    return {text.substr(1, end - 1), token_kind::quoted};
  }
  if (const std::size_t length = number_length(text); length > 0) return {text.substr(0, length), token_kind::numeral};
  if (text[0] == '@' || text[0] == '$' || is_name_letter(text[0])) {
    const std::string_view word(text.begin(), std::find_if_not(text.begin() + 1, text.end(), is_name_letter));
    if (text[0] == '$') return {word, token_kind::text_variable};
    return {word, text[0] == '@' ? token_kind::directive : token_kind::name};
  }
  for (const std::string_view symbol : {"-->", "->", "+=", "::", "<=", "=<", ">=", "=>", "<>", "==", "!=", "||"}) {
    if (text.starts_with(symbol)) return {symbol, token_kind::symbol};
  }
  return {text.substr(0, 1), token_kind::symbol};
}

}  // namespace

bool token::is_word(std::string_view lower) const {
  return kind != token_kind::quoted &&
         std::ranges::equal(text, lower, {}, [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
}

bool token_cursor::skip_blanks(token& found) {
  while (offset_ < text_.size()) {
    const std::string_view rest = text_.substr(offset_);
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      if (line_ == line_before_) found.slashes = offset_;
      offset_ += std::min(rest.find('\n'), rest.size());
      continue;
    }
    if (rest.starts_with("/*")) {
      length = rest.find("*/", 2);
      if (length == std::string_view::npos) return false;
      length += 2;
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      break;
    }
    line_ += line_of(rest, length) - 1;
    offset_ += length;
  }
  return true;
}

void token_cursor::advance() {
  line_before_ = next_.line;
  token found;
  if (skip_blanks(found)) {
    std::tie(found.text, found.kind) = first_token(text_.substr(offset_));
    offset_ += found.text.size() + (found.kind == token_kind::quoted ? 2 : 0);
  } else {
    found.text = "/*";
    found.kind = token_kind::unclosed;
    offset_ = text_.size();
  }
  found.line = line_;
  found.starts_line = line_ > line_before_;
  next_ = found;
}

void token_cursor::reread_slashes() {
  offset_ = next_.slashes.value() + 2;
  line_ = next_.line = line_before_;
  advance();
}

}  // namespace spikemine::snp::plingua
