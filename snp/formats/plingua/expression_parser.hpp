#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "snp/formats/plingua/syntax.hpp"
#include "snp/formats/plingua/tokens.hpp"

namespace spikemine::snp::plingua {

inline constexpr int deepest_nesting = 100;

/// Recursive descent, up to the parts of a statement. Its `input_error`s are about `next`.
///
/// In pLinguaCore // divides, and in many files it starts a comment. After an operand it is first taken to divide if it
/// touches that operand or has a ";" after it on its line. If the statement then fails, it is taken the other way.
class expression_parser {
 public:
  /// A // that followed an operand.
  struct doubt {
    std::size_t offset = 0;
    std::uint32_t line = 0;
    /// Nothing if it was taken for a comment.
    std::optional<expression> divisor;
  };

  /// The slashes at the offsets of `comments` never divide.
  expression_parser(std::string_view text, program& parsed, std::set<std::size_t> comments,
                    std::uint64_t memory_budget);

  const std::vector<doubt>& doubts() const { return doubts_; }

 protected:
  struct place {
    token_cursor cursor;
    std::size_t doubts;
  };

  const token& next() const { return cursor_.next(); }
  token after_next() const;
  void advance();
  place here() const { return {cursor_, doubts_.size()}; }
  void go_back(const place& to);

  /// Takes the last // since a place the other way, and goes back there; false if that was tried already.
  bool try_other_slashes(const place& start);
  bool divided_since(const place& start) const;

  bool accept(std::string_view text);
  bool accept_word(std::string_view lower);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view wanted) const;
  std::string_view take(token_kind kind, std::string_view what);

  /// Reads items between commas.
  void list(const auto& read_item) {
    do {
      read_item();
    } while (accept(","));
  }

  /// Like `list`, in brackets; there may be none.
  void bracketed_list(std::string_view opening, std::string_view closing, const auto& read_item) {
    expect(opening);
    if (!next().is(closing)) list(read_item);
    expect(closing);
  }

  /// A numeric or a text variable that is being given a value.
  variable_id read_set_variable();
  expression read_sum(int depth = 0);
  /// None unless a brace follows.
  std::vector<expression> read_indices(int depth = 0);
  operand read_operand();
  range read_range();
  label read_label();
  /// "a", "_a*3", or "#" for none.
  std::vector<spike_term> read_spikes();

  program& program_;

 private:
  variable_id read_variable();
  text_part read_text_part(token_kind literal, std::string_view what);
  std::optional<operation> accept_operator(std::initializer_list<std::pair<std::string_view, operation>> symbols);
  bool slashes_divide();
  expression read_product(int depth);
  expression read_power(int depth);
  expression read_primary(int depth);
  void spend(std::uint64_t bytes_read);

  std::string_view text_;
  token_cursor cursor_;
  std::unordered_map<std::string_view, variable_id> variable_ids_;
  std::set<std::size_t> comments_;
  std::set<std::size_t> turned_;
  std::vector<doubt> doubts_;
  std::uint64_t tokens_left_;
  std::uint64_t reading_left_;
};

expression constant(std::int64_t value);

}  // namespace spikemine::snp::plingua
