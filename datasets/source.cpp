#include "datasets/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t head_bytes = 256 << 10;

/// A table with a column for each of many thousand units needs a longer head to show its first rows.
constexpr std::ptrdiff_t least_head_lines = 16;
constexpr std::size_t longest_text_head = 8 << 20;

}  // namespace

source::source(const fs::path& path, std::string encoding)
    : path_(path), name_(path == "-" ? "standard input" : printable(path.string())), encoding_(std::move(encoding)) {
  check_encoding(encoding_);
  std::error_code ignored;
  if (path != "-" && fs::is_directory(path, ignored)) return;
  stream_ = open_file(path, name_);
  bool has_more = stream_->append_to(held_, head_bytes);
  if (is_compressed(held_)) {
    stream_ = decompress(std::exchange(held_, {}), std::move(stream_), name_);
    has_more = stream_->append_to(held_, head_bytes);
  } else if (path != "-" && fs::is_regular_file(path, ignored)) {
    plain_size_ = fs::file_size(path, ignored);
  }

  text_decoder decoder(held_, encoding_);
  is_text_ = decoder.is_text();
  if (!is_text_) return;
  std::string bytes = held_;
  decoder.decode(bytes, !has_more, head_text_);
  while (has_more && held_.size() < longest_text_head && std::ranges::count(head_text_, '\n') < least_head_lines) {
    const std::size_t decoded = held_.size();
    has_more = stream_->append_to(held_, decoded);
    bytes.append(held_, decoded);
    decoder.decode(bytes, !has_more, head_text_);
  }
  has_guessed_text_ = decoder.met_bad_bytes();
  if (const std::size_t end = head_text_.rfind('\n'); has_more && end != std::string::npos) head_text_.resize(end + 1);
}

source source::of_text(std::string name, std::string head_text) {
  source text;
  text.name_ = std::move(name);
  text.head_text_ = std::move(head_text);
  text.is_text_ = true;
  return text;
}

fs::path source::plain_name() const {
  const std::string extension = lower_case(path_.extension().string());
  return extension == ".gz" || extension == ".bz2" ? path_.stem() : path_.filename();
}

std::vector<fs::path> source::files() const {
  std::vector<fs::path> found;
  if (!is_folder()) return found;
  std::error_code failure;
  for (fs::directory_iterator entry(path_, failure); entry != fs::directory_iterator(); entry.increment(failure)) {
    std::error_code ignored;
    if (!entry->path().filename().native().starts_with('.') && entry->is_regular_file(ignored)) found.push_back(*entry);
  }
  if (failure) fail("cannot list this folder: " + failure.message());
  std::ranges::sort(found, natural_less, &fs::path::native);
  return found;
}

void source::require_plain_file() const {
  if (!is_plain_file()) fail("this format cannot be read compressed or from a pipe; unpack it into a file first");
}

const text_sample& source::sample() const {
  if (!sample_) sample_.emplace(head_text_);
  return *sample_;
}

std::string_view source::head() const { return std::string_view(held_).substr(0, head_bytes); }

std::size_t source::read(std::span<char> buffer) {
  if (is_folder()) fail("this is a folder, where a file was expected");
  const std::size_t count = held_.copy(buffer.data(), buffer.size(), handed_out_);
  handed_out_ += count;
  return count + stream_->read(buffer.subspan(count));
}

std::string_view source::whole() {
  if (plain_size_) held_.reserve(*plain_size_ + head_bytes);
  while (!is_folder() && stream_->append_to(held_, head_bytes)) {
  }
  return held_;
}

void source::fail(std::string_view message) const { throw input_error(fmt::format("{}: {}", name_, message)); }

void source::fail(std::uint64_t line, std::string_view message) const {
  throw input_error(fmt::format("{}:{}: {}", name_, line, message));
}

void source::fail_cut_short() const {
  fail("the file ends before its header says it does, so it was cut short; copy or download it again");
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace spikemine::datasets
