#pragma once

namespace spikemine::cli {

/// Thrown by a command that has finished, and whose answer has a status of its own.
struct exit_status {
  int status = 0;
};

}  // namespace spikemine::cli
