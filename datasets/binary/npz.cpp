// NumPy's .npz, which is a zip archive of .npy arrays; or one such array.

#include <fmt/core.h>
#include <minizip/unzip.h>

#include <array>
#include <memory>

#include <spikemine/error.hpp>

#include "datasets/binary/container.hpp"
#include "datasets/binary/npy.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

bool is_npy(const source& input) { return input.head().starts_with("\x93NUMPY"); }

[[noreturn]] void fail_damaged(const source& input) {
  input.fail("this .npz file is damaged or was cut short; copy or download it again");
}

/// The member that an archive is at.
class zip_member : public byte_stream {
 public:
  zip_member(unzFile archive, const source& input) : archive_(archive), input_(input) {
    if (unzOpenCurrentFile(archive) != UNZ_OK) fail_damaged(input);
  }

  std::size_t read(std::span<char> buffer) override {
    const int count = unzReadCurrentFile(archive_, buffer.data(), buffer.size());
    if (count < 0) fail_damaged(input_);
    return count;
  }

  /// Checks the checksum, if all was read.
  void close() {
    if (unzCloseCurrentFile(archive_) != UNZ_OK) fail_damaged(input_);
  }

 private:
  unzFile archive_;
  const source& input_;
};

std::vector<variable> read_archive(source& input, const reading& into) {
  input.require_plain_file();
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(input.path().c_str()), unzClose);
  if (!archive) fail_damaged(input);
  std::vector<variable> variables;
  std::uint64_t unpacked = 0;
  for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive.get())) {
    unz_file_info64 info{};
    std::array<char, 1024> file_name{};
    if (status != UNZ_OK || unzGetCurrentFileInfo64(archive.get(), &info, file_name.data(), file_name.size() - 1,
                                                    nullptr, 0, nullptr, 0) != UNZ_OK) {
      fail_damaged(input);
    }
    std::string name = as_utf8(file_name.data());
    if (!name.ends_with(".npy")) continue;
    name.resize(name.size() - 4);
    if (!is_worth_reading(name, info.uncompressed_size, into)) {
      variables.push_back({.name = name, .arrays = {{.other_type = "not read"}}});
      continue;
    }
    try {
      check_expansion(input.name(), input.size(), info.uncompressed_size);
      check_expansion(input.name(), input.size(), unpacked + info.uncompressed_size);
      unpacked += info.uncompressed_size;
      zip_member member(archive.get(), input);
      for (variable& each : read_npy(name, member, info.uncompressed_size, input)) variables.push_back(std::move(each));
      member.close();
    } catch (const limit_error&) {
      variables.push_back({.name = name, .arrays = {array_past_limit()}});
    }
  }
  return variables;
}

}  // namespace

bool is_numpy(source& input) {
  const std::string_view start = input.head().substr(0, 300);  // has the first member's name
  return is_npy(input) || (start.starts_with("PK\3\4") && start.find(".npy") != std::string_view::npos);
}

std::vector<variable> load_numpy(source& input, reading& into) {
  if (!is_npy(input)) return read_archive(input, into);
  return read_npy(as_utf8(input.plain_name().stem().string()), input, input.size(), input);
}

}  // namespace spikemine::datasets
