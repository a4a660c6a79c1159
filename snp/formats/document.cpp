#include "snp/formats/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "snp/formats/reading.hpp"

namespace spikemine::snp {
namespace {

constexpr std::size_t deepest_document = 100;

}  // namespace

std::string_view document::node::text(std::string_view what) const {
  if (type() == kind::list || type() == kind::map) throw input_error(fmt::format("{} must be a single value", what));
  return std::string_view(owner_->texts_).substr(own().text_start, own().text_size);
}

std::vector<document::node> document::node::items(std::string_view what) const {
  if (type() == kind::scalar || type() == kind::map) throw input_error(fmt::format("{} must be a list", what));
  std::vector<node> found;
  for (node item(*owner_, index_ + 1); item.index_ < index_ + own().extent; item.index_ += item.own().extent) {
    found.push_back(item);
  }
  return found;
}

std::vector<std::string_view> document::node::keys() const {
  std::vector<std::string_view> found;
  for (node name(*owner_, index_ + 1); type() == kind::map && name.index_ < index_ + own().extent;) {
    const node value(*owner_, name.index_ + name.own().extent);
    if (name.type() == kind::scalar) found.push_back(name.text("a key"));
    name.index_ = value.index_ + value.own().extent;
  }
  return found;
}

std::optional<document::node> document::node::find(std::string_view key) const {
  std::optional<node> found;
  for (node name(*owner_, index_ + 1); type() == kind::map && name.index_ < index_ + own().extent;) {
    const node value(*owner_, name.index_ + name.own().extent);
    if (name.type() == kind::scalar && name.text("a key") == key) {
      if (found) throw input_error(fmt::format("\"{}\" is given twice; keep one", key));
      found = value;
    }
    name.index_ = value.index_ + value.own().extent;
  }
  return found;
}

document::node document::node::require(std::string_view key, std::string_view old_key) const {
  std::optional<node> found = find(key);
  if (!found && !old_key.empty()) found = find(old_key);
  if (!found) throw input_error(fmt::format("\"{}\" is missing", key));
  return *found;
}

document::node document::root() const {
  if (entries_.empty()) throw input_error("the file holds nothing");
  return {*this, 0};
}

void document::check_room(std::size_t more) const {
  // A vector that grows is held one and a half times.
  if (entries_.size() + more > std::min<std::uint64_t>(memory_budget_ / (3 * sizeof(entry)), ~0U)) {
    throw limit_error("the file does not fit in the memory budget; raise --memory-limit");
  }
}

std::size_t document::add(kind type, std::string_view text, std::size_t line) {
  check_room(1);
  const bool has_children = type == kind::list || type == kind::map;
  if (has_children && open_.size() == deepest_document) {
    throw error_at_line(line, fmt::format("lists and objects nest over {} deep", deepest_document));
  }
  if (text.size() > max_spikes) throw error_at_line(line, "a text is over 2 GiB long");
  if (has_children) open_.push_back(entries_.size());
  entries_.push_back({texts_.size(), static_cast<std::uint32_t>(text.size()), has_children ? 0U : 1U,
                      static_cast<std::uint32_t>(line), type});
  texts_ += text;
  return entries_.size() - 1;
}

void document::close() {
  entries_[open_.back()].extent = entries_.size() - open_.back();
  open_.pop_back();
}

void document::repeat(std::size_t index) {
  const std::size_t extent = entries_[index].extent;
  if (extent == 0) throw input_error("an alias is inside what it names");
  check_room(extent);
  for (std::size_t i = index; i < index + extent; ++i) entries_.push_back(entries_[i]);
}

}  // namespace spikemine::snp
