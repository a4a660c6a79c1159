#include <spikemine/read.hpp>

#include "datasets/csv_writer.hpp"
#include "datasets/format.hpp"

namespace spikemine {

recording_file read_recording(const std::string& path, const read_options& options, const execution& where) {
  job work(where);
  recording_file file = datasets::read_file(path, options, work);
  const bool had_spikes = file.spikes.size() > 0;
  if (options.keep != selection()) file.spikes = select(file.spikes, options.keep);
  if (file.spikes.size() == 0) work.warn(had_spikes ? "the selection leaves no spikes" : "the recording has no spikes");
  return file;
}

void write_recording(const recording& spikes, const std::string& path) {
  output_file out(path);
  datasets::write_csv(spikes, out);
  out.commit();
}

}  // namespace spikemine
