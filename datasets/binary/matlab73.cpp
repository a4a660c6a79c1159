// MATLAB 7.3, which is HDF5: a struct is a group, and a cell or a field of a struct array is a dataset of references.
// matio is not used here, as it misreads the class of variables that h5py wrote.

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/binary/container.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/limits.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::size_t matlab_header_bytes = 512;

class walker {
 public:
  walker(source& input, reading& into) : file_(input, into.work()), input_(input), into_(into) {}

  std::vector<variable> walk() && {
    add_fields("/", {}, 0);
    return std::move(found_).release();
  }

 private:
  void add_fields(const std::string& group, const array_place& place, int depth) {
    for (const std::string& path : file_.children(group)) {
      const std::string name = name_in_group(path);
      if (!name.starts_with('#')) add(path, place.field(as_utf8(name)), depth + 1);
    }
  }

  void add(const std::string& path, const array_place& place, int depth) {
    check_nesting(input_.name(), depth);
    charge(1024);  // references may lead to the same object again and again
    if (file_.has_attribute(path, "MATLAB_empty")) return found_.add({.shape = {0}}, place);
    if (file_.has_attribute(path, "MATLAB_sparse")) return found_.add({.other_type = "a sparse matrix"}, place);
    const hdf5_content content = file_.content(path);
    if (content == hdf5_content::group) return add_fields(path, place, depth);
    if (content == hdf5_content::numbers) return found_.add(leaf_at(path, place), place);
    if (content != hdf5_content::references) return found_.add({.other_type = "neither numbers nor text"}, place);
    const std::vector<std::string> cells = file_.references(path);
    std::vector<std::uint64_t> shape = file_.shape(path);
    std::ranges::reverse(shape);
    if (std::ranges::count(cells, "") > 0)
      input_.fail(printable(path) + " refers to something that is not there; copy or export the file again");
    for (std::size_t i = 0; i < cells.size(); ++i) add(cells[i], place.element(i, shape), depth + 1);
  }

  stored_array leaf_at(const std::string& path, const array_place& place) {
    stored_array leaf{.shape = file_.shape(path), .column_major = true};
    std::ranges::reverse(leaf.shape);
    const std::string kind = file_.text_attribute(path, "MATLAB_class");
    if (kind == "logical" || file_.has_attribute(path, "MATLAB_object_decode"))
      return {.other_type = "neither numbers nor text"};
    const std::uint64_t bytes = saturating_product(element_count(leaf.shape), sizeof(double));
    if (!is_worth_reading(place.name, bytes, into_)) return {.other_type = "not read"};
    try {
      check_expansion(input_.name(), input_.size(), bytes);
      charge(bytes);
      leaf.numbers = file_.numbers(path);
    } catch (const limit_error&) {
      return array_past_limit();
    }
    if (kind != "char") return leaf;
    std::string text;
    for (const std::int64_t character : as_integers(std::move(leaf.numbers), "a text", input_))
      append_utf8(text, character != 0 ? character : ' ');
    return matlab_text(text, leaf.shape);
  }

  void charge(std::uint64_t bytes) {
    into_.work().check_stop();
    check_expansion(input_.name(), input_.size(), bytes_read_ + bytes);
    bytes_read_ += bytes;
  }

  const hdf5_file file_;
  source& input_;
  reading& into_;
  variable_collector found_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace

bool is_matlab73(source& input) {
  return input.head().substr(std::min(matlab_header_bytes, input.head().size())).starts_with("\x89HDF");
}

std::vector<variable> load_matlab73(source& input, reading& into) { return walker(input, into).walk(); }

}  // namespace spikemine::datasets
