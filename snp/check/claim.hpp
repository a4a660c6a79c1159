#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <spikemine/snp_types.hpp>

#include "snp/check/case_runner.hpp"
#include "snp/search/question.hpp"

namespace spikemine::snp {

/// A `check_options`, compiled. Its cases are numbered from 0, in ascending order of their variables.
class claim {
 public:
  /// Throws `input_error` for a text that cannot be read, and for too many cases.
  claim(model system, const check_options& options);

  std::uint64_t case_count() const { return case_count_; }
  const search_bounds& bounds() const { return bounds_; }
  /// With its computed trains empty.
  const network& system() const { return system_.definition(); }

  /// Empty if they were not given.
  const formula& expect() const { return expect_; }
  const formula& always() const { return always_; }
  const formula& possible() const { return possible_; }

  std::vector<std::int64_t> values_of(std::uint64_t number) const;
  /// "a=3, b=4".
  std::string describe(std::uint64_t number) const;

  /// The claim and the tables must outlive the arena.
  case_view place(const rule_tables& tables, arena& memory) const;

  // These throw `input_error` for a count or a train that is out of range.
  case_batch batch_of(std::span<const std::uint64_t> numbers) const;
  model system_in(std::uint64_t number) const;

  /// The system with the largest counts and the longest trains of a batch, whose states have room for them all.
  network system_for(const case_batch& cases) const;

  question question_for(const std::string& condition) const;

 private:
  struct setting {
    std::uint32_t target = 0;
    formula value;
  };

  void add_variable(const check_options::variable& added);
  void add_input(const std::string& name, std::string_view text);
  static std::vector<case_setting> place(const std::vector<setting>& settings, arena& memory);

  model system_;
  search_bounds bounds_;
  std::vector<std::string> names_;
  std::vector<value_range> ranges_;
  std::uint64_t case_count_ = 1;
  std::vector<setting> counts_;
  std::vector<setting> inputs_;
  std::vector<computed_train> trains_;
  history past_;
  bool outlives_cycles_ = false;
  formula expect_;
  formula always_;
  formula possible_;
};

}  // namespace spikemine::snp
