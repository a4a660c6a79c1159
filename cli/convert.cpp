#include <fmt/core.h>

#include "cli/recording_input.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

void run_recording_convert(invocation& call) {
  const recording_file file = read_input_file(call, call.args().operands()[0]);
  write_output(call, file.spikes);
  call.note(fmt::format("{} from {}, with times read as {}", counted(file.spikes.size(), "spike"), file.format,
                        file.time_unit));
}

}  // namespace

command convert_command() {
  return {.name = "convert",
          .summary = "Write a recording, or a part of it, as CSV",
          .operands = {"RECORDING"},
          .options = {input_options(),
                      {threads_option(), {"output", "FILE", "write the CSV here instead of to standard output"}}},
          .usual = {"well", "from", "to", "output"},
          .example = "spikemine convert plate_spike_list.csv --well B6 --to 10min -o b6.csv",
          .run = run_recording_convert};
}

}  // namespace spikemine::cli
