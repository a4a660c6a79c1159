#pragma once

#include <span>
#include <string>
#include <vector>

namespace spikemine::study {

/// What a batch writes beside the folders of its recordings.
inline std::vector<std::string> batch_file_names() { return {"summary.csv", "measures.csv", "index.html"}; }

/// One recording of a batch.
struct batch_input {
  std::string path;
  /// Its path from the folder that holds all the batch's recordings.
  std::string name;
  /// Where its results go, within the batch's folder. No two are alike, even in letter case.
  std::string folder;
};

struct found_inputs {
  std::vector<batch_input> recordings;
  /// On what was passed over although it might have been taken for a recording.
  std::vector<std::string> notes;
};

/// The recordings that `paths` name, each once, with collections searched to any depth. The search passes over hidden
/// files, documents, earlier results, `not_inputs`, pipes, and the lists that vendors write beside their spikes.
found_inputs list_inputs(std::span<const std::string> paths, std::span<const std::string> not_inputs,
                         const std::string& encoding);

/// A file's name without its endings, such as ".csv.gz".
std::string without_endings(const std::string& name);

}  // namespace spikemine::study
