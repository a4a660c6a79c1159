#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

namespace spikemine::study {

/// What a batch writes beside the folders of its recordings.
inline constexpr std::array batch_file_names{"summary.csv", "measures.csv", "index.html"};

/// One recording of a batch.
struct batch_input {
  std::string path;
  /// Its path from the folder that holds all the batch's recordings.
  std::string name;
  /// Where its results go, within the batch's folder. No two are alike, even in letter case.
  std::string folder;
};

/// The recordings that `paths` name, each once, with collections searched to any depth. The search passes over hidden
/// files, documents, earlier results and `not_inputs`.
std::vector<batch_input> list_inputs(std::span<const std::string> paths, std::span<const std::string> not_inputs);

/// A file's name without its endings, such as ".csv.gz".
std::string without_endings(const std::string& name);

}  // namespace spikemine::study
