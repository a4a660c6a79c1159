#pragma once

#include <memory>

#include "api/watch/board.hpp"

namespace spikemine::cli {

/// Serves the board's page on 127.0.0.1 until the process ends, so that no reader can keep it from ending. Gives the
/// port, which is any free one for 0. Call it once.
int serve_page(std::shared_ptr<const watch_board> board, int port);

}  // namespace spikemine::cli
