#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/byte_stream.hpp"
#include "datasets/text/text_sample.hpp"

namespace spikemine::datasets {

/// A file, a folder or standard input ("-"). A compressed file appears as what it holds. Its first bytes can be looked
/// at any number of times before it is read.
class source : public byte_stream {
 public:
  /// `encoding` is as in `read_options`. Throws if it is unknown.
  explicit source(const std::filesystem::path& path, std::string encoding = {});

  /// The first lines of a text that is read elsewhere. It can be looked at, and named in messages, but not read.
  static source of_text(std::string name, std::string head_text);

  const std::filesystem::path& path() const { return path_; }
  /// For messages.
  const std::string& name() const { return name_; }
  /// The file's own name without ".gz" or ".bz2".
  std::filesystem::path plain_name() const;

  bool is_folder() const { return stream_ == nullptr; }
  /// The files of a folder in natural order, but for hidden ones; none if this is not a folder.
  std::vector<std::filesystem::path> files() const;

  /// Whether a library could open `path()` and find the same bytes.
  bool is_plain_file() const { return plain_size_.has_value(); }
  void require_plain_file() const;

  /// The first 256 KiB.
  std::string_view head() const;
  /// The whole lines of `head()`, or more if they are few, as `text_stream` would give them; empty unless it is text.
  std::string_view head_text() const { return head_text_; }
  bool is_text() const { return is_text_; }
  const std::string& encoding() const { return encoding_; }
  /// Whether some of the text so far was not UTF-8, and was taken for Latin-1.
  bool has_guessed_text() const { return has_guessed_text_; }
  void note_guessed_text() { has_guessed_text_ = true; }
  /// `head_text()` as rows and cells.
  const text_sample& sample() const;

  std::size_t read(std::span<char> buffer) override;
  /// Everything, held in memory from now on. Not after `read`.
  std::string_view whole();
  /// In bytes. Unless this is a plain file, it calls `whole`.
  std::uint64_t size() { return plain_size_ ? *plain_size_ : whole().size(); }

  /// Each throws `input_error`.
  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail(std::uint64_t line, std::string_view message) const;
  [[noreturn]] void fail_cut_short() const;

 private:
  source() = default;

  std::filesystem::path path_;
  std::string name_;
  std::string encoding_;
  std::unique_ptr<byte_stream> stream_;
  std::optional<std::uint64_t> plain_size_;
  std::string held_;  // the bytes before those of `stream_`
  std::size_t handed_out_ = 0;
  std::string head_text_;
  bool is_text_ = false;
  bool has_guessed_text_ = false;
  mutable std::optional<text_sample> sample_;
};

bool is_there(const std::filesystem::path& path);

}  // namespace spikemine::datasets
