#include "datasets/byte_stream.hpp"

#include <bzlib.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include <spikemine/error.hpp>

#include "datasets/limits.hpp"

namespace spikemine::datasets {
namespace {

class file_stream : public byte_stream {
 public:
  file_stream(const std::string& path, std::string name)
      : name_(std::move(name)),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail(errno);
  }
  file_stream(const file_stream&) = delete;
  file_stream& operator=(const file_stream&) = delete;
  ~file_stream() override { close(descriptor_); }

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size() && !ended_) {
      const ssize_t count = ::read(descriptor_, buffer.data() + filled, buffer.size() - filled);
      if (count < 0 && errno != EINTR) fail(errno);
      if (count > 0) filled += count;
      ended_ = count == 0;
    }
    return filled;
  }

 private:
  [[noreturn]] void fail(int cause) const {
    throw input_error(
        fmt::format("cannot read {}: {}{}", name_, std::strerror(cause), cause == ENOENT ? "; check the path" : ""));
  }

  std::string name_;
  int descriptor_;
  bool ended_ = false;
};

enum class decoded { more, finished, damaged };

/// A decoder handles one member of a file. `run` drops what it used from the front of `in` and of `out`.
class gzip_decoder {
 public:
  static constexpr std::string_view kind = "gzip";

  gzip_decoder() {
    if (inflateInit2(&state_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  gzip_decoder(const gzip_decoder&) = delete;
  gzip_decoder& operator=(const gzip_decoder&) = delete;
  ~gzip_decoder() { inflateEnd(&state_); }

  decoded run(std::span<char>& in, std::span<char>& out) {
    state_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(in.data()));
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = out.size();
    const int status = inflate(&state_, Z_NO_FLUSH);
    in = in.last(state_.avail_in);
    out = out.last(state_.avail_out);
    if (status == Z_STREAM_END) return decoded::finished;
    return status == Z_OK || status == Z_BUF_ERROR ? decoded::more : decoded::damaged;
  }

 private:
  z_stream state_{};
};

class bzip2_decoder {
 public:
  static constexpr std::string_view kind = "bzip2";

  bzip2_decoder() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  bzip2_decoder(const bzip2_decoder&) = delete;
  bzip2_decoder& operator=(const bzip2_decoder&) = delete;
  ~bzip2_decoder() { BZ2_bzDecompressEnd(&state_); }

  decoded run(std::span<char>& in, std::span<char>& out) {
    state_.next_in = in.data();
    state_.avail_in = in.size();
    state_.next_out = out.data();
    state_.avail_out = out.size();
    const int status = BZ2_bzDecompress(&state_);
    in = in.last(state_.avail_in);
    out = out.last(state_.avail_out);
    if (status == BZ_STREAM_END) return decoded::finished;
    return status == BZ_OK ? decoded::more : decoded::damaged;
  }

 private:
  bz_stream state_{};
};

/// Reads every member of a file: parallel compressors and `cat` make several.
template <class Decoder>
class compressed_stream : public byte_stream {
 public:
  compressed_stream(std::string start, std::unique_ptr<byte_stream> rest, std::string name)
      : name_(std::move(name)), rest_(std::move(rest)), buffer_(std::move(start)), in_(buffer_) {}

  std::size_t read(std::span<char> buffer) override {
    std::span<char> out = buffer;
    while (!out.empty() && (decoder_ || start_member())) {
      const bool has_input = refill();
      const std::size_t in_before = in_.size();
      const std::size_t out_before = out.size();
      const decoded status = decoder_->run(in_, out);
      packed_ += in_before - in_.size();
      unpacked_ += out_before - out.size();
      check_expansion(name_, packed_, unpacked_);
      if (status == decoded::damaged) fail("is damaged");
      if (status == decoded::finished) {
        decoder_.reset();
      } else if (!has_input && out.size() == out_before) {
        fail("was cut short");
      }
    }
    return buffer.size() - out.size();
  }

 private:
  bool refill() {
    if (!in_.empty()) return true;
    buffer_.clear();
    rest_->append_to(buffer_, 1 << 16);
    in_ = buffer_;
    return !in_.empty();
  }

  bool start_member() {
    while (refill() && in_[0] == 0) in_ = in_.subspan(1);  // padding, as on a tape
    if (!in_.empty()) decoder_ = std::make_unique<Decoder>();
    return !in_.empty();
  }

  [[noreturn]] void fail(std::string_view fault) const {
    throw input_error(fmt::format("{}: this {} file {}; copy or download it again", name_, Decoder::kind, fault));
  }

  std::string name_;
  std::unique_ptr<byte_stream> rest_;
  std::string buffer_;
  std::span<char> in_;  // what is left of `buffer_`
  std::unique_ptr<Decoder> decoder_;
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
};

bool is_gzip(std::string_view start) { return start.starts_with("\x1f\x8b"); }

}  // namespace

bool byte_stream::append_to(std::string& bytes, std::size_t count) {
  const std::size_t before = bytes.size();
  bytes.resize(before + count);
  bytes.resize(before + read(std::span(bytes).subspan(before)));
  return bytes.size() == before + count;
}

std::unique_ptr<byte_stream> open_file(const std::string& path, const std::string& name) {
  return std::make_unique<file_stream>(path, name);
}

bool is_compressed(std::string_view start) { return is_gzip(start) || start.starts_with("BZh"); }

std::unique_ptr<byte_stream> decompress(std::string start, std::unique_ptr<byte_stream> rest, const std::string& name) {
  if (is_gzip(start)) return std::make_unique<compressed_stream<gzip_decoder>>(std::move(start), std::move(rest), name);
  return std::make_unique<compressed_stream<bzip2_decoder>>(std::move(start), std::move(rest), name);
}

}  // namespace spikemine::datasets
