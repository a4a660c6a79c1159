#pragma once

// The small tables that users write beside their recordings.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <spikemine/time.hpp>

namespace spikemine::datasets {

class source;
struct table_head;

/// A text table with any separator, without its titles, blank rows and comments.
struct side_table {
  struct row {
    std::uint64_t line = 0;
    std::vector<std::string> cells;

    std::string cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  };

  /// The column with this heading, in any letter case. Throws if there are two.
  std::optional<std::size_t> column(std::string_view heading) const;

  /// Throws `input_error`.
  [[noreturn]] void fail(const row& at, std::string_view message) const;

  /// The file's, for messages.
  std::string name;
  row header;
  /// None is ambiguous for its number of cells.
  std::vector<row> rows;
  /// For the caller to pass on. Each starts with `name`.
  std::vector<std::string> warnings;
};

/// Reads the table whose header has all the `required` headings, in lower case, and throws if there is none.
/// `encoding` is as in `read_options`.
side_table read_side_table(const std::string& path, const std::vector<std::string>& required,
                           const std::string& encoding = {});

/// What may stand in a row after its last column.
enum class row_end { nothing, note };

/// The rows of `input` under a head that was found already.
side_table read_side_rows(source& input, const table_head& head, char separator, row_end allowed);

/// Throws unless `input` is text.
void require_text_table(const source& input);

}  // namespace spikemine::datasets
