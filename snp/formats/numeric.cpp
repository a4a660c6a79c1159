// The formats of the earlier GPU simulators, which are mostly numbers: CuSNP, OCLSNP and snpgpu.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Takes words from a text, and knows the line of the last.
class word_reader {
 public:
  explicit word_reader(std::string_view text) : rest_(text) {}

  bool at_end() const { return trim(rest_).empty(); }

  /// Runs `work`; its errors are at the last word that it took.
  void read(const std::function<void()>& work) {
    try {
      work();
    } catch (const input_error& cause) {
      throw error_at_line(line_, cause.what());
    }
  }

  std::string_view word(std::string_view what) {
    const std::size_t start = rest_.find_first_not_of(blanks);
    if (start == std::string_view::npos) throw input_error(fmt::format("the file ends before {}", what));
    line_ += line_of(rest_, start) - 1;
    const std::string_view found = rest_.substr(start, rest_.find_first_of(blanks, start) - start);
    rest_.remove_prefix(start + found.size());
    return found;
  }

  /// From the next word to the end of its line.
  std::string_view line(std::string_view what) {
    const std::string_view first = word(what);
    const std::size_t more = std::min(rest_.find('\n'), rest_.size());
    rest_.remove_prefix(more);
    return trim({first.data(), first.size() + more});
  }

  std::int64_t integer(std::string_view what) { return parse_integer(word(what), what); }
  spike_count count(std::string_view what) { return parse_count(word(what), what); }

  void expect_end() {
    if (!at_end()) throw input_error(fmt::format("{} comes after the end of the model", in_quotes(word(""))));
  }

 private:
  std::string_view rest_;
  std::size_t line_ = 1;
};

/// For a format that numbers its neurons from `first`.
neuron_id neuron_numbered(std::int64_t number, int first, std::uint32_t neurons) {
  if (number >= first && number - first < neurons) return number - first;
  throw input_error(fmt::format("there is no neuron {}: they run from {} to {}", number, first, first + neurons - 1LL));
}

struct owned_rule {
  neuron_id neuron;
  rule content;
};

/// neuron guard c p d
owned_rule read_rule(word_reader& in, network_builder& builder, int first, std::uint32_t neurons, guard_syntax syntax) {
  const owned_rule read{
      neuron_numbered(in.integer("a rule's neuron"), first, neurons),
      {builder.add_guard(in.word("a guard"), syntax), static_cast<signed_count>(in.count("the spikes consumed")),
       static_cast<signed_count>(in.count("the spikes produced")), in.count("a delay")}};
  if (read.content.consumed == 0) throw input_error("a rule must consume at least one spike");
  return read;
}

/// A line of targets, in which -1 is none and 0 the environment.
void read_targets(word_reader& in, network_builder& builder, std::optional<neuron_id> source) {
  for (const std::string_view word : split(in.line("a line of targets"), blanks)) {
    const std::int64_t number = parse_integer(word, "a target");
    if (number == 0 && source) builder.add_output(*source);
    if (number == 0 || number == -1) continue;
    const neuron_id target = neuron_numbered(number, 1, builder.names().size());
    builder.add_synapse(source ? *source : builder.add_input(builder.names()[target], {}), target);
  }
}

/// A matrix file's numbers, after the two that give its shape.
struct matrix_file {
  std::size_t columns = 0;
  std::vector<std::int64_t> values;
};

matrix_file read_matrix(const named_text& file, std::size_t least_rows, std::size_t least_columns) {
  matrix_file matrix;
  word_reader in(file.text);
  in_file(file.name, [&] {
    in.read([&] {
      in.count("the number of rows");
      matrix.columns = in.count("the number of columns");
      while (!in.at_end()) matrix.values.push_back(std::max(in.integer("an entry"), -INT64_MAX));
    });
    if (matrix.columns < least_columns ||
        (least_rows > 0 && matrix.values.size() < (least_rows - 1) * matrix.columns + least_columns)) {
      throw input_error(fmt::format("the rules need {} of {}, and it has less", counted(least_rows, "row"),
                                    counted(least_columns, "column")));
    }
  });
  return matrix;
}

/// "guard c p", with @ between rules and & between neurons.
std::vector<std::vector<rule>> read_rule_file(const named_text& file, network_builder& builder) {
  std::vector<std::vector<rule>> neurons;
  const std::string_view text = trim(file.text);
  in_file(file.name, [&] {
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
      end = std::min(text.find('&', start), text.size());
      std::vector<rule>& rules = neurons.emplace_back();
      for (const std::string_view each : split(trim(text.substr(start, end - start)), "@")) {
        const std::vector<std::string_view> words = split(each, blanks);
        if (words.size() != 3) throw input_error(fmt::format("the rule {} is not \"guard c p\"", in_quotes(each)));
        rules.push_back({builder.add_guard(words[0], guard_syntax::powers),
                         static_cast<signed_count>(parse_count(words[1], "the spikes consumed")),
                         static_cast<signed_count>(parse_count(words[2], "the spikes produced"))});
      }
    }
  });
  return neurons;
}

/// The synapses that one row of M shows, as a weight for each neuron; nothing for a rule that forgets.
std::optional<std::vector<spike_count>> weights_in_row(std::span<const std::int64_t> row, neuron_id neuron,
                                                       const rule& used) {
  std::vector<spike_count> weights;
  for (neuron_id target = 0; target < row.size(); ++target) {
    const std::int64_t sent = std::min<std::int64_t>(row[target], ~0U) + (target == neuron ? used.consumed : 0);
    if (sent < 0 || (used.produced == 0 ? sent : sent % used.produced) != 0) {
      throw input_error(fmt::format("column {} is {}, but the rule takes {} and makes {}", target + 1, row[target],
                                    counted(used.consumed, "spike"), used.produced));
    }
    if (used.produced > 0) weights.push_back(checked_count(sent / used.produced, "a weight"));
  }
  return used.produced > 0 ? std::optional(weights) : std::nullopt;
}

}  // namespace

bool looks_like_oclsnp(std::string_view text) {
  // After two numbers OCLSNP has as many counts as the second says, and then a rule. CuSNP has its guards at the end.
  try {
    word_reader in(text);
    const std::int64_t rules = in.integer("");
    for (std::int64_t left = in.integer(""); left > 0; --left) in.word("");
    if (rules > 0) in.word("");
    return in.word("").find_first_not_of("0123456789") != std::string_view::npos;
  } catch (const input_error&) {
    return false;
  }
}

void read_cusnp(std::string_view text, const reader_context& context) {
  network_builder& builder = context.builder;
  word_reader in(text);
  in.read([&] {
    const std::uint32_t neurons = in.count("the number of neurons");
    const std::uint32_t rules = in.count("the number of rules");
    in.integer("the step limit");
    for (neuron_id i = 0; i < neurons; ++i) builder.add_neuron(std::to_string(i), in.count("a starting count"));
    for (neuron_id source = 0; source < neurons; ++source) {
      for (std::uint32_t left = in.count("a number of targets"); left > 0; --left) {
        builder.add_synapse(source, neuron_numbered(in.integer("a target"), 0, neurons));
      }
    }
    for (std::uint32_t i = 0; i < rules; ++i) {
      const owned_rule read = read_rule(in, builder, 0, neurons, guard_syntax::trailing_count);
      builder.add_rule(read.neuron, read.content);
    }
    in.expect_end();
  });
}

void read_oclsnp(std::string_view text, const reader_context& context) {
  network_builder& builder = context.builder;
  word_reader in(text);
  in.read([&] {
    const std::uint32_t rule_count = in.count("the number of rules");
    const std::uint32_t neurons = in.count("the number of neurons");
    std::vector<spike_count> counts;
    while (counts.size() < neurons) counts.push_back(in.count("a starting count"));
    std::vector<owned_rule> rules;
    while (rules.size() < rule_count) rules.push_back(read_rule(in, builder, 1, neurons, guard_syntax::powers));
    for (const spike_count count : counts) builder.add_neuron(std::string(in.line("a label")), count);
    for (const owned_rule& each : rules) builder.add_rule(each.neuron, each.content);
    read_targets(in, builder, std::nullopt);
    for (neuron_id source = 0; source < neurons; ++source) read_targets(in, builder, source);
    in.expect_end();
  });
}

void read_snpgpu(const named_text& matrix, const named_text& start, const named_text& rules, network_builder& builder) {
  // The matrices are padded to squares, so only the rules say how many neurons there are.
  const std::vector<std::vector<rule>> neurons = read_rule_file(rules, builder);
  std::size_t rows = 0;
  for (const std::vector<rule>& own : neurons) rows += own.size();
  const matrix_file transitions = read_matrix(matrix, rows, neurons.size());
  const matrix_file counts = read_matrix(start, 1, neurons.size());
  in_file(start.name, [&] {
    for (neuron_id i = 0; i < neurons.size(); ++i) {
      builder.add_neuron(std::to_string(i + 1), checked_count(counts.values[i], "a starting count"));
    }
  });
  std::size_t row = 0;
  const auto add_rules_of = [&](neuron_id neuron) {
    std::optional<std::vector<spike_count>> weights;
    for (const rule& each : neurons[neuron]) {
      const auto entries = std::span(transitions.values).subspan(row++ * transitions.columns, neurons.size());
      builder.add_rule(neuron, each);
      const auto shown = weights_in_row(entries, neuron, each);
      if (shown && weights && shown != weights) throw input_error("its targets differ from those of the rule before");
      if (shown) weights = shown;
    }
    for (neuron_id target = 0; weights && target < neurons.size(); ++target) {
      builder.add_synapse(neuron, target, (*weights)[target]);
    }
  };
  in_file(matrix.name, [&] {
    for (neuron_id neuron = 0; neuron < neurons.size(); ++neuron) {
      at_line(0, [&] { add_rules_of(neuron); }, [&] { return fmt::format("row {}", row); });
    }
  });
  builder.add_output(neurons.size() - 1);
}

}  // namespace spikemine::snp
