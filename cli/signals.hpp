#pragma once

#include <stop_token>

namespace spikemine::cli {

/// From now on Ctrl-C, a termination signal or a closed pipe ends the process at once and leaves no unfinished file.
void handle_signals();

/// For a command that runs until it is stopped: from now on a signal first requests this stop, and ends the process
/// once `leave_if_signalled` is called, or else within a second.
std::stop_token stop_on_signal();

void leave_if_signalled();

}  // namespace spikemine::cli
