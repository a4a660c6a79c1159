#include <algorithm>
#include <limits>
#include <numeric>

#include "cuda/events/stem_list.cuh"

namespace spikemine::gpu {
namespace {

/// Rows start on a memory sector.
constexpr std::size_t row_alignment = 32;

/// A row has a first column for its own spike, which counts the stem, and then one for each step. A cell holds the
/// distance from the row's spike to the floor that the successor sets, or 0 if there is none.
template <class Cell>
struct table_view {
  Cell* cells;
  std::uint32_t row_cells;
  const std::uint32_t* columns;

  __device__ std::uint32_t column_of(std::uint32_t channel, std::uint32_t gap) const { return columns[channel] + gap; }
};

/// The busiest channels come first. Their episodes outlive the others', so later levels read less of each row.
std::vector<std::uint32_t> first_columns(const event_stream& spikes) {
  std::vector<std::uint32_t> busiest(spikes.channel_count());
  std::iota(busiest.begin(), busiest.end(), 0);
  std::sort(busiest.begin(), busiest.end(),
            [&](std::uint32_t a, std::uint32_t b) { return spikes.spikes_on(a) > spikes.spikes_on(b); });
  std::vector<std::uint32_t> columns(busiest.size());
  for (std::size_t rank = 0; rank < busiest.size(); ++rank) columns[busiest[rank]] = 1 + rank * spikes.gaps.size();
  return columns;
}

std::size_t cell_bytes_for(const list_index& index) {
  return index.longest_reach() <= std::numeric_limits<std::uint8_t>::max() ? 1 : 2;
}

std::uint64_t row_bytes(const list_index_view& index, std::size_t cell_bytes) {
  return round_up((std::uint64_t{index.gap_count} * index.channel_count + 1) * cell_bytes, row_alignment);
}

template <class Cell>
table_view<Cell> view_of(std::byte* cells, const std::uint32_t* columns, const list_index_view& index) {
  return {reinterpret_cast<Cell*>(cells), static_cast<std::uint32_t>(row_bytes(index, sizeof(Cell)) / sizeof(Cell)),
          columns};
}

constexpr unsigned threads_per_row = 8;

/// A few threads own one row, which starts as zeros.
template <class Cell>
__global__ void fill_table(list_index_view index, table_view<Cell> table) {
  if (thread_index() / threads_per_row >= index.size) return;
  const auto spike = static_cast<spike_index>(thread_index() / threads_per_row);
  Cell* row = table.cells + std::size_t{table.row_cells} * spike;
  if (threadIdx.x % threads_per_row == 0) row[0] = 1;
  for (std::uint32_t gap = 0; gap < index.gap_count; ++gap) {
    const spike_range window = index.successors[index.at(gap, spike)];
    for (std::uint32_t next = window.begin + threadIdx.x % threads_per_row; next < window.end;
         next += threads_per_row) {
      const walk_record record = index.records[next];
      if (record.previous < window.begin) row[table.column_of(record.channel, gap)] = next + 1 - spike;
    }
  }
}

/// Holds the kernel below to 48 registers, except on Turing, which has room for fewer threads.
#if __CUDA_ARCH__ == 750
constexpr int blocks_per_multiprocessor = 8;
#else
constexpr int blocks_per_multiprocessor = 10;
#endif

/// One pass of a warp along a stem's list. A lane counts `PerLane` of the candidates from `first` on, but the last of
/// the last lane is the stem itself. Says how many candidates that is.
template <unsigned PerLane, class List, class Cell>
__device__ std::uint32_t count_pass(const list_work& work, const table_view<Cell>& table, const family& stem,
                                    spike_range part, std::uint32_t first, staged_entries& staged) {
  constexpr unsigned own_slot = PerLane * warp_size - 1;
  constexpr unsigned entries_in_flight = 8 / PerLane;
  const std::uint32_t row_bytes = table.row_cells * sizeof(Cell);
  const std::int32_t lag = allowed_lag(stem, work.min_count);
  const char* cells[PerLane];
  bool counts[PerLane];
  walk_tally tallies[PerLane]{};
#pragma unroll
  for (unsigned k = 0; k < PerLane; ++k) {
    const unsigned slot = k * warp_size + lane_index();
    const step next = work.steps[stem.first_step + min(first + slot, stem.size - 1)];
    counts[k] = slot != own_slot && first + slot < stem.size && next.channel() != stem.barred_channel;
    const std::uint32_t column = counts[k] ? table.column_of(next.channel(), next.gap()) : 0;
    cells[k] = held(reinterpret_cast<const char*>(table.cells + column));
  }

  read_list(List(work, stem, part), staged, [&] {
#pragma unroll
    for (unsigned group = 0; group < warp_size; group += entries_in_flight) {
      std::int32_t distances[entries_in_flight][PerLane];
#pragma unroll
      for (unsigned i = 0; i < entries_in_flight; ++i) {
        const std::uint32_t end = staged.entries[group + i].end;
#pragma unroll
        for (unsigned k = 0; k < PerLane; ++k)
          distances[i][k] = __ldg(reinterpret_cast<const Cell*>(cells[k] + std::uint64_t{end} * row_bytes));
      }
#pragma unroll
      for (unsigned i = 0; i < entries_in_flight; ++i) {
        const list_entry entry = staged.entries[group + i];
#pragma unroll
        for (unsigned k = 0; k < PerLane; ++k) {
          if (distances[i][k] != 0 && entry.start >= tallies[k].floor)
            tallies[k] = {entry.end + distances[i][k], tallies[k].count + 1};
        }
      }
    }
    const std::int32_t needed = __shfl_sync(whole_warp, tallies[PerLane - 1].count, warp_size - 1) - lag;
    bool is_alive = false;
#pragma unroll
    for (unsigned k = 0; k < PerLane; ++k) is_alive = is_alive || (counts[k] && tallies[k].count >= needed);
    return __any_sync(whole_warp, is_alive) != 0;
  });
#pragma unroll
  for (unsigned k = 0; k < PerLane; ++k) {
    if (counts[k])
      atomicAdd(&work.counts[stem.first_candidate + first + k * warp_size + lane_index()], tallies[k].count);
  }
  return own_slot;
}

/// A warp owns one task. Each pass makes the stem's list anew, so a lane takes two candidates if that saves one.
template <class Cell, class List>
__global__ void __launch_bounds__(warps_per_block* warp_size, blocks_per_multiprocessor)
    count_with_table(list_work work, table_view<Cell> table) {
  __shared__ staged_entries all_staged[warps_per_block];
  staged_entries& staged = all_staged[threadIdx.x / warp_size];
  for_each_task(work, [&](const family& stem, spike_range part) {
    for (std::uint32_t first = 0; first < stem.size;) {
      first += stem.size - first < warp_size ? count_pass<1, List>(work, table, stem, part, first, staged)
                                             : count_pass<2, List>(work, table, stem, part, first, staged);
    }
  });
}

}  // namespace

std::optional<std::uint64_t> successor_table::bytes_for(const list_index& index) {
  const std::uint64_t row = row_bytes(index.view(), cell_bytes_for(index));
  if (index.longest_reach() > std::numeric_limits<std::uint16_t>::max() || row > (1U << 30)) return std::nullopt;
  return row * index.view().size;
}

successor_table::successor_table(const event_stream& spikes, const list_index& index, device& on)
    : cell_bytes_(cell_bytes_for(index)), columns_(first_columns(spikes), on), cells_(*bytes_for(index), on) {
  cells_.zero();
  const auto fill = [&]<class Cell>(Cell) {
    launch("building the successor table", fill_table<Cell>, grid_for(std::size_t{threads_per_row} * index.view().size),
           on.queue(), index.view(), view_of<Cell>(cells_.data(), columns_.data(), index.view()));
  };
  cell_bytes_ == 1 ? fill(std::uint8_t{}) : fill(std::uint16_t{});
}

void successor_table::count(const list_work& work, device& on) const {
  const auto run = [&]<class Cell>(Cell) {
    auto kernel = count_with_table<Cell, merged_list>;
    if (work.form == list_form::inherited) kernel = count_with_table<Cell, inherited_list>;
    if (work.form == list_form::by_row) kernel = count_with_table<Cell, row_list>;
    launch("counting with the successor table", kernel, resident_grid(kernel, work, 0, on), on.queue(), work,
           view_of<Cell>(cells_.data(), columns_.data(), work.index));
  };
  cell_bytes_ == 1 ? run(std::uint8_t{}) : run(std::uint16_t{});
}

}  // namespace spikemine::gpu
