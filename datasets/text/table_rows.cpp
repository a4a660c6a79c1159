#include "datasets/text/table_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "datasets/text/row_parser.hpp"

namespace spikemine::datasets {
namespace {

struct parsed_block {
  unsigned worker = 0;
  block_content content;
  /// It waits its turn, so that the first fault in the file is reported whatever the number of threads.
  std::exception_ptr failure;
};

/// Adds blocks to the recording, in the order of the file.
class block_joiner {
 public:
  block_joiner(unsigned workers, reading& into) : into_(into), ids_by_worker_(workers) {}

  void join(std::span<parsed_block> blocks) {
    for (parsed_block& block : blocks) {
      if (block.failure) std::rethrow_exception(block.failure);
      join(block.content, ids_by_worker_[block.worker]);
    }
  }

  void finish() {
    // One value throughout, such as 0 for unsorted, tells no trains apart.
    if (units_.size() == 1) {
      for (const auto& [id, electrode] : electrodes_) into_[id].label = electrode;
    }
    if (doubtful_comment_ == 0) return;
    into_.warn(fmt::format("line {} is left out as a comment; if it is a spike, put its first cell in quotes",
                           doubtful_comment_));
  }

 private:
  void join(block_content& content, std::vector<channel_id>& ids) {
    for (const named_channel& found : content.new_channels) {
      ids.push_back(into_.channel_of_unit(found.electrode, found.unit, found.well));
      units_.insert(found.unit);
      if (!found.unit.empty()) electrodes_.emplace_back(ids.back(), found.electrode);
    }
    for (const auto& [id, told] : content.details) {
      channel& known = into_[ids[id]];
      if (!known.position) known.position = told.position;
      if (known.quality.empty()) known.quality = told.quality;
    }
    for (channel_id& id : content.ids) id = ids[id];
    into_.add(std::move(content.times), std::move(content.ids));
    for (std::string& well : content.wells) into_.add_well(std::move(well));
    for (const tick time : content.triggers) into_.add_trigger(time);
    std::ranges::move(content.notes.plate_map, std::back_inserter(into_.notes().plate_map));
    std::ranges::copy(content.notes.invalid_times, std::back_inserter(into_.notes().invalid_times));
    if (doubtful_comment_ == 0) doubtful_comment_ = content.doubtful_comment;
  }

  reading& into_;
  /// For each worker, the recording's number for each channel of its parser.
  std::vector<std::vector<channel_id>> ids_by_worker_;
  std::set<std::string> units_;
  /// The electrode of each channel that is a sorted unit.
  std::vector<std::pair<channel_id, std::string>> electrodes_;
  std::uint64_t doubtful_comment_ = 0;
};

void read_blocks(text_stream& text, std::size_t most, std::vector<text_block>& blocks) {
  blocks.resize(most);
  std::size_t filled = 0;
  while (filled < most && text.next_block(blocks[filled])) ++filled;
  blocks.resize(filled);
}

}  // namespace

void read_rows(source& input, const table_layout& layout, time_scale scale, reading& into) {
  const time_parser times{input, scale, layout.style};
  thread_pool& threads = into.work().threads();
  std::vector<std::optional<row_parser>> parsers(threads.size());
  block_joiner joiner(threads.size(), into);
  text_stream text(input);

  // In each round one thread joins the blocks of the round before and reads those of the next, while the others parse.
  // Rounds start short, so that a small file is shared out too.
  constexpr std::size_t longest_round = 32;
  std::vector<text_block> blocks;
  std::vector<text_block> next_blocks;
  std::vector<parsed_block> before;
  for (read_blocks(text, 2, blocks); !blocks.empty(); std::swap(blocks, next_blocks)) {
    std::vector<parsed_block> parsed(blocks.size());
    threads.for_each(1 + blocks.size(), [&](std::size_t task, unsigned worker) {
      if (task == 0) {
        joiner.join(before);
        return read_blocks(text, std::min(blocks.size() + 1, longest_round), next_blocks);
      }
      if (!parsers[worker]) parsers[worker].emplace(layout, times);
      try {
        parsed[task - 1] = {worker, parsers[worker]->parse(blocks[task - 1])};
      } catch (...) {
        parsed[task - 1].failure = std::current_exception();
      }
    });
    before = std::move(parsed);
    into.work().progress(fmt::format("reading line {}", with_commas(blocks.back().first_line)));
  }
  joiner.join(before);
  joiner.finish();
}

}  // namespace spikemine::datasets
