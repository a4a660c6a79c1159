#pragma once

namespace spikemine::cli {

/// From now on Ctrl-C, a termination signal or a closed pipe ends the process at once and leaves no unfinished file.
void handle_signals();

}  // namespace spikemine::cli
