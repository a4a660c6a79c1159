#include <limits>

#include "cuda/events/stem_list.cuh"

namespace spikemine::gpu {
namespace {

/// Rows start on a memory sector.
constexpr std::size_t row_alignment = 32;

/// A row has a column for each step, and a last one for the row's own spike, which counts the stem. A cell holds the
/// distance from the row's spike to the floor that the successor sets, or 0 if there is none.
template <class Cell>
struct table_view {
  Cell* cells;
  std::uint32_t row_cells;
};

std::size_t cell_bytes_for(const list_index& index) {
  return index.longest_reach() <= std::numeric_limits<std::uint8_t>::max() ? 1 : 2;
}

std::uint64_t row_bytes(const list_index_view& index, std::size_t cell_bytes) {
  return round_up((std::uint64_t{index.gap_count} * index.channel_count + 1) * cell_bytes, row_alignment);
}

template <class Cell>
table_view<Cell> view_of(std::byte* cells, const list_index_view& index) {
  return {reinterpret_cast<Cell*>(cells), static_cast<std::uint32_t>(row_bytes(index, sizeof(Cell)) / sizeof(Cell))};
}

constexpr unsigned threads_per_row = 8;

/// A few threads own one row, which starts as zeros.
template <class Cell>
__global__ void fill_table(list_index_view index, table_view<Cell> table) {
  if (thread_index() / threads_per_row >= index.size) return;
  const auto spike = static_cast<spike_index>(thread_index() / threads_per_row);
  Cell* row = table.cells + std::size_t{table.row_cells} * spike;
  if (threadIdx.x % threads_per_row == 0) row[index.gap_count * index.channel_count] = 1;
  for (std::uint32_t gap = 0; gap < index.gap_count; ++gap) {
    const spike_range window = index.successors[index.at(gap, spike)];
    for (std::uint32_t next = window.begin + threadIdx.x % threads_per_row; next < window.end;
         next += threads_per_row) {
      const walk_record record = index.records[next];
      if (record.previous < window.begin) row[gap * index.channel_count + record.channel] = next + 1 - spike;
    }
  }
}

/// Holds the kernel below to 40 registers, except on Turing, which has room for fewer threads.
#if __CUDA_ARCH__ == 750
constexpr int blocks_per_multiprocessor = 8;
#else
constexpr int blocks_per_multiprocessor = 12;
#endif

/// A warp owns one task, and a lane one candidate; the last lane counts the stem itself.
template <class Cell>
__global__ void __launch_bounds__(warps_per_block* warp_size, blocks_per_multiprocessor)
    count_with_table(list_work work, table_view<Cell> table) {
  constexpr unsigned own_lane = warp_size - 1;
  constexpr unsigned loads_in_flight = 8;
  __shared__ staged_entries all_staged[warps_per_block];
  staged_entries& staged = all_staged[threadIdx.x / warp_size];
  const std::uint32_t row_bytes = table.row_cells * sizeof(Cell);

  for_each_task(work, [&](const family& stem, spike_range part) {
    const std::int32_t lag = allowed_lag(stem, work.min_count);
    for (std::uint32_t first = 0; first < stem.size; first += own_lane) {
      const std::uint32_t candidate = first + lane_index();
      const step next = work.steps[stem.first_step + min(candidate, stem.size - 1)];
      const bool counts = lane_index() != own_lane && candidate < stem.size && next.channel() != stem.barred_channel;
      const std::uint32_t column = lane_index() == own_lane ? work.index.gap_count * work.index.channel_count
                                                            : next.gap() * work.index.channel_count + next.channel();
      const auto* cells = held(reinterpret_cast<const char*>(table.cells + column));

      spike_index floor = 0;
      std::int32_t count = 0;
      stem_list(work, stem, part).read(staged, [&] {
#pragma unroll
        for (unsigned group = 0; group < warp_size; group += loads_in_flight) {
          std::int32_t distances[loads_in_flight];
#pragma unroll
          for (unsigned i = 0; i < loads_in_flight; ++i) {
            const std::uint32_t end = staged.entries[group + i].end;
            distances[i] = __ldg(reinterpret_cast<const Cell*>(cells + std::uint64_t{end} * row_bytes));
          }
#pragma unroll
          for (unsigned i = 0; i < loads_in_flight; ++i) {
            const list_entry entry = staged.entries[group + i];
            if (distances[i] != 0 && entry.start >= floor) {
              floor = entry.end + distances[i];
              ++count;
            }
          }
        }
        const std::int32_t needed = __shfl_sync(whole_warp, count, own_lane) - lag;
        return __any_sync(whole_warp, counts && count >= needed) != 0;
      });
      if (counts) atomicAdd(&work.counts[stem.first_candidate + candidate], count);
    }
  });
}

}  // namespace

std::optional<std::uint64_t> successor_table::bytes_for(const list_index& index) {
  const std::uint64_t row = row_bytes(index.view(), cell_bytes_for(index));
  if (index.longest_reach() > std::numeric_limits<std::uint16_t>::max() || row > (1U << 30)) return std::nullopt;
  return row * index.view().size;
}

successor_table::successor_table(const list_index& index, device& on)
    : cell_bytes_(cell_bytes_for(index)), cells_(*bytes_for(index), on) {
  cells_.zero();
  const auto fill = [&]<class Cell>(Cell) {
    launch("building the successor table", fill_table<Cell>, grid_for(std::size_t{threads_per_row} * index.view().size),
           on.queue(), index.view(), view_of<Cell>(cells_.data(), index.view()));
  };
  cell_bytes_ == 1 ? fill(std::uint8_t{}) : fill(std::uint16_t{});
}

void successor_table::count(const list_work& work, device& on) const {
  const auto run = [&]<class Cell>(Cell) {
    launch("counting with the successor table", count_with_table<Cell>,
           resident_grid(count_with_table<Cell>, work, 0, on), on.queue(), work,
           view_of<Cell>(cells_.data(), work.index));
  };
  cell_bytes_ == 1 ? run(std::uint8_t{}) : run(std::uint16_t{});
}

}  // namespace spikemine::gpu
