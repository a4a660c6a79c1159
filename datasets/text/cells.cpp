#include "datasets/text/cells.hpp"

namespace spikemine::datasets {

std::size_t closing_quote(std::string_view text) {
  std::size_t quote = text.find('"', 1);
  while (quote < text.size() - 1 && text[quote + 1] == '"') quote = text.find('"', quote + 2);
  return quote;
}

/// If `rest_` starts with a cell that is properly quoted, takes it and leaves `rest_` at the separator.
bool cell_splitter::take_quoted(std::string_view line) {
  const std::size_t closing = closing_quote(rest_);
  if (closing == std::string_view::npos) return false;
  std::string_view after = rest_.substr(closing + 1);
  if (separator_ != white_space) {
    while (after.starts_with(' ')) after.remove_prefix(1);
    if (!after.empty() && after[0] != separator_) return false;
  }
  std::string_view cell = rest_.substr(1, closing - 1);
  if (cell.find('"') != std::string_view::npos) {
    if (unescaped_.empty()) unescaped_.reserve(line.size());  // so that earlier cells never move
    const std::size_t start = unescaped_.size();
    for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) unescaped_ += cell[i];
    cell = std::string_view(unescaped_).substr(start);
  }
  cells_.push_back(cell);
  rest_ = after;
  return true;
}

/// Takes a cell as it stands, and leaves `rest_` at the separator.
void cell_splitter::take_bare() {
  const char other_separator = separator_ == white_space ? '\t' : separator_;
  std::size_t length = 0;
  while (length < rest_.size() && rest_[length] != separator_ && rest_[length] != other_separator) ++length;
  std::string_view cell = rest_.substr(0, length);
  while (cell.ends_with(' ') || cell.ends_with('\t')) cell.remove_suffix(1);
  cells_.push_back(cell);
  rest_.remove_prefix(length);
}

std::span<const std::string_view> cell_splitter::split(std::string_view line) {
  cells_.clear();
  unescaped_.clear();
  for (rest_ = line; !rest_.empty() && cells_.size() < most_cells;) {
    while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) rest_.remove_prefix(1);
    if (!rest_.starts_with('"') || !take_quoted(line)) take_bare();
    if (rest_.starts_with(separator_)) rest_.remove_prefix(1);
  }
  cells_written_ = cells_.size() + (separator_ != white_space && line.ends_with(separator_) ? 1 : 0);
  while (rest_.empty() && !cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return cells_;
}

std::string_view separator_name(char separator) {
  switch (separator) {
    case ',':
      return "commas";
    case ';':
      return "semicolons";
    case '\t':
      return "tabs";
    case '|':
      return "bars";
    default:
      return "spaces";
  }
}

}  // namespace spikemine::datasets
