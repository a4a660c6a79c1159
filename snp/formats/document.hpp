#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spikemine::snp {

/// A tree of JSON or YAML, in two flat arrays. Every scalar is text, as written.
class document {
 public:
  enum class kind : std::uint8_t { null, scalar, list, map };

 private:
  struct entry {
    std::size_t text_start;
    std::uint32_t text_size;
    /// It and its descendants, which follow it; 0 while it is open.
    std::uint32_t extent;
    std::uint32_t line;
    kind type;
  };

 public:
  /// Valid as long as its document.
  class node {
   public:
    node(const document& owner, std::size_t index) : owner_(&owner), index_(index) {}

    kind type() const { return own().type; }
    /// 0 if unknown.
    std::size_t line() const { return own().line; }

    // These throw `input_error`, which calls the node `what`, if it is of another kind. Null counts as empty.
    std::string_view text(std::string_view what) const;
    std::vector<node> items(std::string_view what) const;

    /// None unless this is a map.
    std::vector<std::string_view> keys() const;
    /// Nothing unless this is a map with that key. Throws `input_error` if it has the key twice.
    std::optional<node> find(std::string_view key) const;
    /// The member with the first of the keys that there is; throws if there is none.
    node require(std::string_view key, std::string_view old_key = {}) const;

   private:
    const entry& own() const { return owner_->entries_[index_]; }

    const document* owner_;
    std::size_t index_;
  };

  /// Throws `limit_error` if the tree would take more memory than this.
  explicit document(std::uint64_t memory_budget) : memory_budget_(memory_budget) {}

  /// Throws `input_error` if there is none.
  node root() const;

  // For a parser. A map holds keys and values in turn. Each returns the new node's index.
  std::size_t add(kind type, std::string_view text = {}, std::size_t line = 0);
  void close();
  /// Adds a copy of a node that is complete.
  void repeat(std::size_t index);

  std::size_t size() const { return entries_.size(); }

 private:
  void check_room(std::size_t more) const;

  std::uint64_t memory_budget_;
  std::vector<entry> entries_;
  std::string texts_;
  std::vector<std::size_t> open_;
};

document parse_json(std::string_view text, std::uint64_t memory_budget);
document parse_yaml(std::string_view text, std::uint64_t memory_budget);

}  // namespace spikemine::snp
