#pragma once

#include <map>
#include <span>
#include <string>

namespace spikemine {

/// Writes again what `save_results` once wrote, with the same care. `contents` has each file's text by its name, and no
/// file may replace one of the `inputs`. Throws `input_error` for a name that is not a result's.
void save_result_files(const std::map<std::string, std::string>& contents, const std::string& folder,
                       std::span<const std::string> inputs);

}  // namespace spikemine
