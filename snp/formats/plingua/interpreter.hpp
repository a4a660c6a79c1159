#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/job.hpp"
#include "snp/formats/plingua/variables.hpp"

namespace spikemine::snp::plingua {

/// Runs a program's calls, assignments and ranges, and hands every other statement on.
class interpreter {
 public:
  /// `times` is 1, unless the interpreter only counts.
  using handler = std::function<void(const statement&, double times)>;

  /// One that only counts does not go through an innermost range; if that has conditions, it counts none of it. One
  /// that declares hands on only the statements that make neurons.
  enum class purpose { count, declare, build };

  interpreter(const program& parsed, const parameter_values& parameters, purpose goal, const job& host, handler handle);

  void run();

  // With the variables as they are now.
  number evaluate(const expression& formula);
  /// Valid until a variable is next set.
  std::string_view text_of(const text_part& part);
  std::string spell(const label& spelt);

 private:
  void run(std::span<const statement> statements);
  void repeat(const statement& repeated, std::span<const range> ranges);
  void perform(const statement& performed);
  void call(const statement& calling);
  void assign(variable_id variable, variables::value assigned, std::span<const expression> indices = {});
  variables::value value_of(const operand& given);
  std::vector<number> evaluate_each(std::span<const expression> formulas);
  /// How many times its outer ranges repeat it together, as far as they depend on nothing that it changes.
  double independent_repetitions(const statement& repeated);
  /// Throws if that much more work would be too much.
  void check_room(double work) const;
  void spend(double work);

  const program& program_;
  purpose purpose_;
  const job& host_;
  handler handle_;
  variables variables_;
  std::vector<number> stack_;
  std::vector<const function*> callers_;
  std::size_t nesting_ = 0;
  double work_ = 0;
  std::uint64_t calls_ = 0;
};

}  // namespace spikemine::snp::plingua
