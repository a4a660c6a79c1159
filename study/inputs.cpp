#include "study/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include <spikemine/error.hpp>
#include <spikemine/study.hpp>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "datasets/companions.hpp"
#include "datasets/format.hpp"
#include "results/result_folder.hpp"

namespace spikemine {

bool is_collection(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_directory(path, missing) && !datasets::is_recording_folder(path);
}

namespace study {
namespace {

namespace fs = std::filesystem;

bool is_document(const fs::path& path) {
  constexpr std::array endings{".md",   ".pdf",  ".png",  ".jpg", ".jpeg", ".tif", ".tiff", ".svg", ".html",
                               ".json", ".docx", ".pptx", ".log", ".py",   ".m",   ".r",    ".sh",  ".ipynb"};
  return std::ranges::count(endings, lower_case(path.extension().string())) > 0 ||
         lower_case(path.stem().string()) == "readme";
}

/// The tables of an earlier analysis, which may have been written beside its recording.
bool is_result(const fs::path& path) {
  const auto beside = [&](const std::string& name) { return datasets::is_there(path.parent_path() / name); };
  const auto is_among = [&](const std::vector<std::string>& names) {
    return std::ranges::count(names, path.filename().string()) > 0;
  };
  return path.extension() == results::stale_ending || (is_among(batch_file_names()) && beside("index.html")) ||
         (is_among(results::result_names()) && beside("report.html"));
}

fs::path resolved(const fs::path& path) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), unreadable);
  return unreadable ? path : real;
}

class input_search {
 public:
  input_search(std::span<const std::string> not_inputs, std::string encoding) : encoding_(std::move(encoding)) {
    for (const std::string& path : not_inputs) passed_over_.insert(resolved(path));
  }

  void add(const fs::path& path) {
    if (!seen_.insert(resolved(path)).second) return;
    if (!is_collection(path)) return found_.push_back(path);
    std::vector<std::string> inside;
    std::error_code failure;
    for (const fs::path& each : fs::directory_iterator(path, failure)) {
      const bool hidden = each.filename().string().starts_with('.');
      if (!hidden && !is_document(each) && !is_result(each) && !passed_over_.contains(resolved(each)))
        inside.push_back(each);
    }
    if (failure) found_.push_back(path);  // its row will say why it cannot be read
    std::ranges::sort(inside, natural_less);
    for (const std::string& each : inside) {
      if (const auto reason = why_no_recording(each)) {
        passed_over_because_[*reason].push_back(each);
      } else {
        add(each);
      }
    }
  }

  const std::vector<fs::path>& found() const { return found_; }

  std::vector<std::string> notes() const {
    std::vector<std::string> all;
    for (const auto& [reason, paths] : passed_over_because_)
      all.push_back(fmt::format("passed over {}, as {}", some_of(paths), reason));
    return all;
  }

 private:
  std::optional<std::string> why_no_recording(const std::string& path) const {
    std::error_code missing;
    if (fs::is_other(path, missing)) return "a pipe, a socket or a device, which is read only if it is named";
    return fs::is_regular_file(path, missing) ? datasets::holds_no_spikes(path, encoding_) : std::nullopt;
  }

  std::string encoding_;
  std::map<std::string, std::vector<std::string>> passed_over_because_;
  std::set<fs::path> passed_over_;
  std::set<fs::path> seen_;
  std::vector<fs::path> found_;
};

fs::path common_folder(std::span<const fs::path> paths) {
  fs::path common = full_path(paths[0]).parent_path();
  for (const fs::path& path : paths) {
    while (common.has_relative_path() && *full_path(path).parent_path().lexically_relative(common).begin() == "..")
      common = common.parent_path();
  }
  return common;
}

}  // namespace

std::string without_endings(const std::string& name) {
  fs::path path = name;
  if (path.extension() == ".gz" || path.extension() == ".bz2") path.replace_extension();
  // The digits after a dot, as in "2002.11.26", are part of the name.
  if (path.extension().string().find_first_not_of(".0123456789") != std::string::npos) path.replace_extension();
  return path;
}

found_inputs list_inputs(std::span<const std::string> paths, std::span<const std::string> not_inputs,
                         const std::string& encoding) {
  input_search search(not_inputs, encoding);
  for (const std::string& path : paths) {
    if (path.empty()) throw input_error("the name of a recording is empty");
    search.add(path);
  }
  const std::vector<std::string> notes = search.notes();
  if (search.found().empty())
    throw input_error(fmt::format("found no recording in {}{}", some_of(paths), notes.empty() ? "" : "; " + notes[0]));

  constexpr std::size_t longest_folder_name = 200;
  const fs::path root = common_folder(search.found());
  const std::vector<std::string> own_files = batch_file_names();
  std::set<std::string> taken(own_files.begin(), own_files.end());
  std::vector<batch_input> inputs;
  for (const fs::path& path : search.found()) {
    const std::string name = full_path(path).lexically_relative(root);
    std::string stem = without_endings(name);
    std::ranges::replace(stem, '/', '_');
    if (stem.size() > longest_folder_name) stem.erase(0, stem.size() - longest_folder_name);
    if (stem.starts_with('.')) stem[0] = '_';
    std::string folder = stem;
    for (int copy = 2; !taken.insert(lower_case(folder)).second; ++copy) folder = fmt::format("{}-{}", stem, copy);
    inputs.push_back({path, name, folder});
  }
  return {inputs, notes};
}

}  // namespace study
}  // namespace spikemine
