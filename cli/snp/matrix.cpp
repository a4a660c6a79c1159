#include <fmt/core.h>

#include <numeric>

#include <spikemine/error.hpp>

#include "cli/snp/model_input.hpp"
#include "core/text.hpp"
#include "snp/model/network.hpp"

namespace spikemine::cli {
namespace {

/// Beyond this, only the sparse form is written.
constexpr std::uint64_t most_dense_entries = 10'000'000;

/// By --format, or else by the ending of --output.
bool asks_for(const arguments& args, const std::string& format) {
  if (args.given("format")) return args.text("format") == format;
  return lower_case(args.text("output").value_or("")).ends_with("." + format);
}

std::uint64_t row_count(const snp::transition_matrix& matrix) { return matrix.row_starts.size() - 1; }

std::vector<std::int64_t> dense_row(const snp::transition_matrix& matrix, std::uint64_t row) {
  std::vector<std::int64_t> entries(matrix.neurons.size());
  for (auto i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
    entries[matrix.columns[i]] = matrix.values[i];
  }
  return entries;
}

/// The format holds one matrix, so C0 goes into comments.
void write_matrix_market(output_file& out, const snp::transition_matrix& matrix,
                         const std::vector<std::int64_t>& start) {
  constexpr std::size_t counts_per_line = 64;
  out.write(
      "%%MatrixMarket matrix coordinate integer general\n% M, with a row for each rule and a column for each neuron");
  for (std::size_t i = 0; i < start.size(); ++i) {
    out.write(fmt::format("{} {}", i % counts_per_line == 0 ? "\n% C0" : "", start[i]));
  }
  out.write(fmt::format("\n{} {} {}\n", row_count(matrix), matrix.neurons.size(), matrix.values.size()));
  for (std::uint64_t row = 0; row < row_count(matrix); ++row) {
    for (auto i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
      out.write(fmt::format("{} {} {}\n", row + 1, matrix.columns[i] + 1, matrix.values[i]));
    }
  }
}

void write_dense(invocation& call, const snp::model& system, const snp::transition_matrix& matrix,
                 const std::vector<std::int64_t>& start) {
  if (row_count(matrix) * matrix.neurons.size() > most_dense_entries) {
    throw limit_error(fmt::format("a matrix of {} by {} is too large to write whole; use --format mtx",
                                  with_commas(row_count(matrix)), with_commas(matrix.neurons.size())));
  }
  std::vector<snp::rule_number> numbers(row_count(matrix));
  std::iota(numbers.begin(), numbers.end(), 1);
  const std::vector<std::string> rules = system.describe_rules(numbers);
  std::vector<std::string> names;
  names.reserve(matrix.neurons.size());
  for (const snp::neuron_id neuron : matrix.neurons) names.push_back(system.neuron_names()[neuron]);
  if (call.format() == result_format::json) {
    return call.write_json([&](json_writer& json) {
      json.member("neurons", names).member("rules", rules).member("C0", start).key("M").begin_list();
      for (std::uint64_t row = 0; row < rules.size(); ++row) json.value(dense_row(matrix, row));
      json.end();
    });
  }
  table shown{columns_named(names)};
  shown.columns.insert(shown.columns.begin(), {"row", "rule"});
  const auto add_row = [&](std::string row, std::string rule, const std::vector<std::int64_t>& entries) {
    auto& cells = shown.rows.emplace_back(std::vector<table::cell>{std::move(row), std::move(rule)});
    cells.insert(cells.end(), entries.begin(), entries.end());
  };
  for (std::uint64_t row = 0; row < rules.size(); ++row) {
    add_row(fmt::format("r{}", row + 1), rules[row], dense_row(matrix, row));
  }
  add_row("C0", "", start);
  call.out().write(asks_for(call.args(), "csv") ? to_csv(shown) : to_text(shown));
}

void run_matrix(invocation& call) {
  const snp::model system = read_model(call);
  const snp::transition_matrix matrix = snp::matrix(system, call.where());
  call.computed({.device = "cpu"});
  std::vector<std::int64_t> start;
  start.reserve(matrix.neurons.size());
  for (const snp::neuron_id neuron : matrix.neurons)
    start.push_back(snp::signed_at(system.initial_spikes(), system.initial_anti_spikes(), neuron));
  if (asks_for(call.args(), "mtx")) return write_matrix_market(call.out(), matrix, start);
  write_dense(call, system, matrix, start);
}

}  // namespace

command snp_matrix_command() {
  return {
      .name = "snp matrix",
      .summary = "Print the transition matrix M and the first configuration C0",
      .operands = {"MODEL"},
      .options = {model_options(),
                  {{"format", "table|csv|json|mtx", "mtx is Matrix Market; default: as the file is named, or a table"},
                   {"output", "FILE", "write the matrix here instead of to standard output"}},
                  host_options()},
      .example = "spikemine snp matrix pi1.M",
      .run = run_matrix};
}

}  // namespace spikemine::cli
