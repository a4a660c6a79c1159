#include "datasets/text/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::datasets {
namespace {

using converter = std::shared_ptr<void>;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t longest_character = 4;

converter converter_from(const std::string& encoding) {
  // Python's "latin-1" and "utf-16-le" are iconv's "latin1" and "utf16le". After a slash, iconv takes orders.
  std::string joined = encoding;
  std::erase_if(joined, [](char c) { return c == '-' || c == '_'; });
  const bool is_name = encoding.find('/') == std::string::npos && !trim(joined).empty();
  for (const std::string& name : {encoding, joined}) {
    if (!is_name) break;
    iconv_t opened = iconv_open("UTF-8", name.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) != -1) return {opened, iconv_close};
  }
  throw input_error(
      fmt::format("the encoding {} is unknown; give --encoding a name that `iconv --list` prints, such as shift_jis",
                  in_quotes(encoding)));
}

/// Moves the whole characters that `bytes` starts with to `text`. False if it stopped at bytes that are no character.
bool convert(const converter& from, std::string_view& bytes, std::string& text) {
  constexpr std::size_t most_growth = 12;  // a byte of TSCII can be four Tamil letters
  const std::size_t start = text.size();
  std::size_t room = bytes.size() * most_growth;
  text.resize(start + room);
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data() + start;
  std::size_t left = bytes.size();
  const bool failed = iconv(from.get(), &in, &left, &out, &room) == ~std::size_t{0} && errno == EILSEQ;
  text.resize(text.size() - room);
  bytes.remove_prefix(bytes.size() - left);
  return !failed;
}

/// Moves `bytes` to `text`, but for what may be half a character. Says whether all were UTF-8.
bool take_utf8(std::string_view& bytes, bool last, std::string& text) {
  bool all_valid = true;
  std::size_t valid = is_ascii(bytes) ? bytes.size() : utf8_prefix(bytes);
  for (;; valid = utf8_prefix(bytes)) {
    text += bytes.substr(0, valid);
    bytes.remove_prefix(valid);
    if (bytes.empty() || (!last && bytes.size() < longest_character)) return all_valid;
    thread_local const converter windows = converter_from("CP1252");
    std::string_view stray = bytes.substr(0, 1);
    if (!convert(windows, stray, text)) append_utf8(text, static_cast<unsigned char>(stray[0]));
    bytes.remove_prefix(1);
    all_valid = false;
  }
}

/// Like `take_utf8`. Bad bytes become the `replacement_character`.
bool take_converted(const converter& from, std::string_view& bytes, bool last, std::string& text) {
  constexpr std::size_t piece_bytes = 4096;
  bool all_valid = true;
  while (!bytes.empty()) {
    std::string_view piece = bytes.substr(0, piece_bytes);
    const std::size_t offered = piece.size();
    const bool is_valid = convert(from, piece, text);
    bytes.remove_prefix(offered - piece.size());
    if (is_valid && piece.size() < offered) continue;
    if (is_valid && !last) break;
    text += replacement_character;
    bytes.remove_prefix(std::min(bytes.size(), sizeof(char16_t)));  // so that UTF-16 keeps step
    all_valid = false;
  }
  return all_valid;
}

/// Without a byte-order mark, UTF-16 shows as a zero in every other byte. Empty for any other text.
std::string utf16_in(std::string_view head) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) zeros[i % 2] += head[i] == 0 ? 1 : 0;
  if (head.starts_with("\xff\xfe") || (zeros[0] == 0 && zeros[1] > head.size() / 3)) return "UTF-16LE";
  if (head.starts_with("\xfe\xff") || (zeros[1] == 0 && zeros[0] > head.size() / 3)) return "UTF-16BE";
  return {};
}

}  // namespace

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) converter_from(encoding);
}

void append_utf8(std::string& text, char32_t character) {
  thread_local const converter wide = converter_from("UTF-32LE");
  std::string_view bytes(reinterpret_cast<const char*>(&character), sizeof(character));
  if (!convert(wide, bytes, text)) text += replacement_character;
}

bool is_ascii(std::string_view bytes) {
  unsigned char all = 0;
  for (const char c : bytes) all |= c;
  return all < 0x80;
}

bool has_binary_characters(std::string_view bytes) {
  return std::ranges::any_of(bytes, [](unsigned char c) { return c < '\b'; });
}

std::string as_utf8(std::string_view bytes) {
  std::string text;
  take_utf8(bytes, true, text);
  return text;
}

text_decoder::text_decoder(std::string_view head, const std::string& encoding) {
  constexpr std::size_t telling_bytes = 1024;
  head = head.substr(0, telling_bytes);
  const std::string name = encoding.empty() ? utf16_in(head) : encoding;
  if (name.empty()) {
    is_text_ = !has_binary_characters(head);
    return;
  }
  std::string text;
  take_converted(converter_from(name), head, false, text);
  is_text_ = !has_binary_characters(text);
  converter_ = converter_from(name);
}

void text_decoder::decode(std::string& bytes, bool last, std::string& text) {
  const std::size_t start = text.size();
  std::string_view rest = bytes;
  const bool all_valid = converter_ ? take_converted(converter_, rest, last, text) : take_utf8(rest, last, text);
  met_bad_bytes_ |= !all_valid;
  bytes.erase(0, bytes.size() - rest.size());
  if (at_start_ && text.compare(start, byte_order_mark.size(), byte_order_mark) == 0)
    text.erase(start, byte_order_mark.size());
  at_start_ = false;
  if (last && text.ends_with('\x1a')) text.pop_back();  // DOS's end of file
  unify_line_ends(text, std::min(start, text.size()));
}

void text_decoder::unify_line_ends(std::string& text, std::size_t start) {
  if (!after_return_ && text.find('\r', start) == std::string::npos) return;
  char* kept = text.data() + start;
  bool after_return = after_return_;
  for (const char c : std::string_view(kept, text.data() + text.size())) {
    *kept = c == '\r' ? '\n' : c;
    kept += after_return && c == '\n' ? 0 : 1;
    after_return = c == '\r';
  }
  after_return_ = after_return;
  text.resize(kept - text.data());
}

}  // namespace spikemine::datasets
