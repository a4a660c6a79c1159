#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spikemine {

/// A file that appears only when it is whole: it is written beside its destination and renamed by `commit`.
/// Standard output ("-"), pipes and devices cannot be renamed, and are written directly.
class output_file {
 public:
  /// Throws `input_error` for a name that promises another kind of file than text, such as x.xlsx.
  explicit output_file(std::string path);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  /// Leaves nothing behind unless the file was committed.
  ~output_file();

  void write(std::string_view text);

  /// Writes all that is buffered to the disk. Flush every file of a set before committing any.
  void flush();

  void commit();

  bool is_terminal() const;

  /// Removes every unfinished file of the process, and lets no other be finished. For a process about to be killed.
  static void abandon_all();

  /// Removes the unfinished files that processes which were killed outright left in a folder.
  static void remove_abandoned(const std::string& folder);

 private:
  void write_through(std::string_view text);
  [[noreturn]] void fail(int cause) const;

  std::string path_;
  std::string destination_;  // `path_` with links followed
  std::string temporary_;    // empty when written directly, and once committed
  int descriptor_ = -1;
  std::string buffer_;
};

/// Throws `input_error` if writing `output` would replace one of `inputs`, among which "-" is standard input.
void check_not_input(const std::string& output, std::span<const std::string> inputs);

}  // namespace spikemine
