#include "cli/snp/row_output.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace spikemine::cli {
namespace {

std::size_t width_of(const table::cell& cell) {
  const auto* text = std::get_if<std::string>(&cell);
  if (text == nullptr) return std::to_string(std::get<std::uint64_t>(cell)).size();
  return std::ranges::count_if(printable(*text), [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

/// Each row is laid out below one of the widest cells, which aligns them all alike.
void write_aligned(output_file& out, const std::vector<std::string>& columns, std::size_t count,
                   const std::function<row(std::size_t)>& row_at) {
  if (count == 0) return out.write(to_text({columns_named(columns)}));
  row widest = row_at(0);
  for (std::size_t i = 1; i < count; ++i) {
    const row cells = row_at(i);
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (width_of(cells[column]) > width_of(widest[column])) widest[column] = cells[column];
    }
  }
  table sample{columns_named(columns), {widest}};
  const std::string head = to_text(sample);
  out.write(head.substr(0, head.find('\n') + 1));
  sample.rows.emplace_back();
  for (std::size_t i = 0; i < count; ++i) {
    sample.rows.back() = row_at(i);
    out.write(to_text(sample).substr(head.size()));
  }
}

}  // namespace

void write_rows(invocation& call, const std::vector<std::string>& columns, std::size_t count,
                const std::function<row(std::size_t)>& row_at) {
  const std::size_t shown = call.rows_to_show(count);
  if (call.format() == result_format::csv) {
    call.out().write(to_csv({columns_named(columns)}));
    for (std::size_t i = 0; i < shown; ++i) call.out().write(to_csv({{}, {row_at(i)}}));
  } else {
    write_aligned(call.out(), columns, shown, row_at);
  }
  call.write_rows_left_out(count - shown);
}

}  // namespace spikemine::cli
