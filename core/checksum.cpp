#include "core/checksum.hpp"

#include <sha2.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

namespace spikemine {
namespace {

class sha256 {
 public:
  sha256() { SHA256Init(&context_); }

  template <class T>
  sha256& add(std::span<const T> values) {
    SHA256Update(&context_, reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes());
    return *this;
  }

  std::string text() {
    std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
    return SHA256End(&context_, digits.data());
  }

 private:
  SHA2_CTX context_{};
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
