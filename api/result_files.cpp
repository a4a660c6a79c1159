#include "api/result_files.hpp"

#include <algorithm>
#include <list>

#include <spikemine/error.hpp>

#include "core/output_file.hpp"
#include "core/text.hpp"
#include "results/result_folder.hpp"

namespace spikemine {

void save_result_files(const std::map<std::string, std::string>& contents, const std::string& folder,
                       std::span<const std::string> inputs) {
  std::vector<std::string> names = results::result_names();
  names.emplace_back("run.json");  // last, as it marks the folder as finished
  for (const auto& [name, text] : contents) {
    if (std::ranges::count(names, name) == 0) throw input_error(in_quotes(name) + " is not a file of an analysis");
  }
  const results::folder_lock locked(folder);
  std::list<output_file> files;
  for (const std::string& name : names) {
    const auto found = contents.find(name);
    if (found == contents.end()) continue;
    check_not_input(locked.path() / name, inputs);
    files.emplace_back(locked.path() / name).write(found->second);
  }
  for (output_file& file : files) file.flush();
  results::mark_results_stale(locked, inputs);
  for (output_file& file : files) file.commit();
  results::remove_stale(locked, names);
}

}  // namespace spikemine
