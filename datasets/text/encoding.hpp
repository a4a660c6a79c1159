#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace spikemine::datasets {

/// Stands for bytes that are no character in their encoding.
inline constexpr std::string_view replacement_character = "\ufffd";

/// Turns text as people save it into UTF-8 with '\n' for every line end.
class text_decoder {
 public:
  /// With no `encoding`, a file's first bytes tell UTF-16 from UTF-8, in which stray bytes are read as by `as_utf8`.
  explicit text_decoder(std::string_view head, const std::string& encoding = {});

  /// False if the file is binary.
  bool is_text() const { return is_text_; }

  /// Moves `bytes` to the end of `text`. Unless they are the `last`, a few that may be half a character stay behind.
  void decode(std::string& bytes, bool last, std::string& text);

  bool met_bad_bytes() const { return met_bad_bytes_; }

 private:
  void unify_line_ends(std::string& text, std::size_t start);

  std::shared_ptr<void> converter_;  // an iconv_t; none for UTF-8 that was not asked for
  bool is_text_ = true;
  bool at_start_ = true;
  bool after_return_ = false;
  bool met_bad_bytes_ = false;
};

/// Throws unless `encoding` is empty or known.
void check_encoding(const std::string& encoding);

bool is_ascii(std::string_view bytes);

/// Whether there are bytes that no text has, such as zeros.
bool has_binary_characters(std::string_view bytes);

/// Bytes that are not UTF-8 are taken as Windows-1252, which includes Latin-1.
std::string as_utf8(std::string_view bytes);

void append_utf8(std::string& text, char32_t character);

}  // namespace spikemine::datasets
