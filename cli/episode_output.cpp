#include "cli/episode_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/arithmetic.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"
#include "mining/episode_text.hpp"

namespace spikemine::cli {
namespace {

const std::string& well_of(const episode& sequence, const recording& spikes) {
  return spikes.channels()[sequence.channels[0]].well;
}

/// Formatting takes longer than mining on a GPU. So threads each call `format(begin, end, text, worker)` for a piece of
/// the rows, while one of them passes the pieces of the round before to `write`, in order.
void write_in_pieces(std::size_t rows, thread_pool& threads, auto format, auto write) {
  constexpr std::size_t rows_per_piece = 2048;
  const std::size_t rows_per_round = std::size_t{4} * threads.size() * rows_per_piece;
  std::vector<std::string> pieces;
  std::vector<std::string> before;
  for (std::size_t first = 0; first < rows; first += rows_per_round) {
    pieces.resize(divide_up(std::min(rows - first, rows_per_round), rows_per_piece));
    threads.for_each(1 + pieces.size(), [&](std::size_t task, unsigned worker) {
      if (task == 0) {
        std::ranges::for_each(before, write);
        return;
      }
      std::string text = std::move(pieces[task - 1]);
      text.clear();
      const std::size_t begin = first + (task - 1) * rows_per_piece;
      format(begin, std::min(begin + rows_per_piece, rows), text, worker);
      pieces[task - 1] = std::move(text);
    });
    std::swap(pieces, before);
  }
  std::ranges::for_each(before, write);
}

}  // namespace

void write_episodes_csv(invocation& call, const counted_episodes& episodes, job& host) {
  std::vector<std::optional<episode_writer>> writers(host.threads().size());
  const auto format = [&](std::size_t begin, std::size_t end, std::string& text, unsigned worker) {
    if (!writers[worker]) writers[worker].emplace(episodes.spikes);
    episode sequence;
    std::string name;
    for (std::size_t row = begin; row < end; ++row) {
      const std::uint64_t count = episodes.get(row, sequence);
      writers[worker]->write(sequence, name);
      text.append(csv_field(well_of(sequence, episodes.spikes))).append(1, ',').append(csv_field(name)).append(1, ',');
      text.append(std::to_string(sequence.channels.size())).append(1, ',');
      text.append(std::to_string(count)).append(1, '\n');
    }
  };
  output_file& out = call.out();
  out.write("well,episode,size,count\n");
  write_in_pieces(episodes.size, host.threads(), format, [&](const std::string& text) { out.write(text); });
}

void write_episodes_json(json_writer& json, const counted_episodes& episodes, job& host) {
  const episode_json_writer writer(episodes);
  const auto format = [&](std::size_t begin, std::size_t end, std::string& text, unsigned) {
    writer.append(begin, end, "\n  ", text);
  };
  json.key("episodes").begin_list();
  write_in_pieces(episodes.size, host.threads(), format, [&](const std::string& text) { json.raw(text); });
  json.end();
}

void write_episodes_table(invocation& call, const counted_episodes& episodes, std::span<const std::size_t> shown) {
  // Row by row, since a file gets all of them. The episode comes last, and needs no padding.
  std::size_t well_width = 0;
  for (const channel& each : episodes.spikes.channels()) well_width = std::max(well_width, printable(each.well).size());
  const std::size_t count_width = std::max<std::size_t>(std::to_string(episodes.spikes.size()).size(), 5);
  const auto write_row = [&](const std::string& well, const auto& size, const auto& count, const std::string& name) {
    if (well_width > 0)
      call.out().write(fmt::format("{:<{}}  ", printable(well), std::max<std::size_t>(well_width, 4)));
    call.out().write(fmt::format("{:>4}  {:>{}}  {}\n", size, count, count_width, printable(name)));
  };
  if (!shown.empty()) write_row("well", "size", "count", "episode");
  episode_writer writer(episodes.spikes);
  episode sequence;
  std::string name;
  for (const std::size_t index : shown) {
    const std::uint64_t count = episodes.get(index, sequence);
    writer.write(sequence, name);
    write_row(well_of(sequence, episodes.spikes), sequence.channels.size(), count, name);
  }
  call.write_rows_left_out(episodes.size - shown.size());
}

}  // namespace spikemine::cli
