#include "core/checksum.hpp"

// OpenSSL 3 prefers its EVP functions, which would bring the whole library into the portable program.
#define OPENSSL_API_COMPAT 10101
#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

namespace spikemine {
namespace {

class sha256 {
 public:
  sha256() { SHA256_Init(&context_); }

  template <class T>
  sha256& add(std::span<const T> values) {
    SHA256_Update(&context_, values.data(), values.size_bytes());
    return *this;
  }

  std::string text() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256_Final(digest.data(), &context_);
    std::string digits;
    for (const unsigned byte : digest) digits += fmt::format("{:02x}", byte);
    return digits;
  }

 private:
  SHA256_CTX context_{};
};

}  // namespace

std::string sha256_of_text(std::string_view text) { return sha256().add<char>(text).text(); }

std::optional<std::string> sha256_of_files(std::span<const std::string> paths, const job& host) {
  sha256 sum;
  std::vector<char> buffer(1 << 20);
  for (const std::string& path : paths) {
    std::error_code missing;
    if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    while (file.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
      sum.add<char>(std::span(buffer).first(file.gcount()));
      host.check_stop();
    }
    if (!file.eof()) return std::nullopt;
  }
  return paths.empty() ? std::nullopt : std::optional(sum.text());
}

std::string sha256_of_spikes(const recording& spikes) {
  return sha256().add(spikes.times()).add(spikes.channel_ids()).text();
}

}  // namespace spikemine
