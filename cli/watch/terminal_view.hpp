#pragma once

#include <thread>

#include "api/watch/board.hpp"
#include "core/output_file.hpp"

namespace spikemine::cli {

/// Draws a board on a terminal, over its last drawing, several times a second and once more at the end.
class terminal_view {
 public:
  terminal_view(const watch_board& board, output_file& terminal);

 private:
  void draw();

  const watch_board& board_;
  output_file& terminal_;
  std::size_t lines_drawn_ = 0;
  std::jthread thread_;
};

}  // namespace spikemine::cli
