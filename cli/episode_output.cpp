#include "cli/episode_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/csv.hpp"
#include "core/job.hpp"
#include "core/text.hpp"
#include "mining/episode_text.hpp"

namespace spikemine::cli {
namespace {

const std::string& well_of(const episode& sequence, const recording& spikes) {
  return spikes.channels()[sequence.channels[0]].well;
}

}  // namespace

void write_episodes_csv(invocation& call, const counted_episodes& episodes) {
  // Formatting takes longer than mining on a GPU, so threads each format a piece while the order is kept.
  constexpr std::size_t rows_per_piece = 2048;
  job host(call.where());
  std::vector<std::string> pieces(2 * host.threads().size());
  std::vector<episode_writer> writers(host.threads().size(), episode_writer(episodes.spikes));
  call.out().write("well,episode,size,count\n");
  for (std::size_t first = 0; first < episodes.size; first += pieces.size() * rows_per_piece) {
    const std::size_t rows = std::min(episodes.size - first, pieces.size() * rows_per_piece);
    host.threads().for_ranges(rows, rows_per_piece, [&](std::size_t begin, std::size_t end, unsigned worker) {
      std::string text = std::move(pieces[begin / rows_per_piece]);
      text.clear();
      episode sequence;
      std::string name;
      for (std::size_t row = first + begin; row < first + end; ++row) {
        const std::uint64_t count = episodes.get(row, sequence);
        writers[worker].write(sequence, name);
        text.append(csv_field(well_of(sequence, episodes.spikes)))
            .append(1, ',')
            .append(csv_field(name))
            .append(1, ',');
        text.append(std::to_string(sequence.channels.size()))
            .append(1, ',')
            .append(std::to_string(count))
            .append(1, '\n');
      }
      pieces[begin / rows_per_piece] = std::move(text);
    });
    for (std::size_t piece = 0; piece < divide_up(rows, rows_per_piece); ++piece) call.out().write(pieces[piece]);
  }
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
