#include "test/support/test.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace spikemine::test {

namespace fs = std::filesystem;

bool testing_gpu() {
  const char* device = std::getenv("SPIKEMINE_TEST_DEVICE");
  return device != nullptr && std::string_view(device) == "gpu";
}

execution device_under_test() {
  return {.device = testing_gpu() ? device_choice::gpu : device_choice::cpu, .threads = 3};
}

std::string shared_path(std::string_view relative) {
  const char* root = std::getenv("SPIKEMINE_SHARED");
  return fs::path(root != nullptr ? root : "../shared") / relative;
}

std::string source_path(std::string_view relative) { return fs::path(__FILE__).parent_path() / "../.." / relative; }

std::string read_file(const std::string& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << in.rdbuf();
  return content.str();
}

scratch_folder::scratch_folder() {
  std::string pattern = fs::temp_directory_path() / "spikemine-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  root_ = pattern;
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string scratch_folder::write(std::string_view name, std::string_view content) const {
  fs::create_directories((root_ / name).parent_path());
  std::ofstream(root_ / name, std::ios::binary) << content;
  return path(name);
}

std::vector<std::string> scratch_folder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(root_)) found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

}  // namespace spikemine::test
