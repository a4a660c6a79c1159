#pragma once

// What the readers share. Each takes a file's text, as UTF-8 without a byte-order mark.

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/error.hpp>

#include "core/job.hpp"
#include "snp/model/builder.hpp"

namespace spikemine::snp {

/// An error that knows its line, and not yet its file.
class error_at_line : public input_error {
 public:
  /// Line 0 is no line.
  error_at_line(std::size_t line, const std::string& message) : input_error(message), line_(line) {}
  std::size_t line() const { return line_; }

 private:
  std::size_t line_;
};

/// Runs `work`, and gives a place to any `input_error` that has none. `subject()`, unless empty, starts its message.
template <class Work, class Subject = std::string (*)()>
auto at_line(std::size_t line, const Work& work, Subject subject = [] { return std::string(); }) {
  try {
    return work();
  } catch (const error_at_line&) {
    throw;
  } catch (const input_error& cause) {
    const std::string about = subject();
    throw error_at_line(line, about.empty() ? cause.what() : about + ": " + cause.what());
  }
}

/// Runs `work`, and starts the message of any `input_error` with the file and the line.
void in_file(std::string_view name, const std::function<void()>& work);

/// The line of a byte, from 1.
std::size_t line_of(std::string_view text, std::size_t offset);

/// Throws `input_error`, naming it as `what`, unless the text is a whole number.
std::int64_t parse_integer(std::string_view text, std::string_view what);

/// Like `parse_integer`, from 0 to `max_spikes`.
spike_count parse_count(std::string_view text, std::string_view what);

/// A digit for each step, as "0110", or counts between commas, as "0,12,1".
std::vector<spike_count> parse_train(std::string_view text);

/// The parts between any of the separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Names between commas, of which those within braces belong to a name: "x,c{1,2}".
std::vector<std::string> split_names(std::string_view text);

/// The warning for outputs without rules that had a count in `before`, when they were not outputs yet; or nothing.
std::string dropped_spikes_warning(const network& system, std::span<const spike_count> before);

struct reader_context {
  network_builder& builder;
  const job& host;
  std::function<void(const std::string&)> warn;
  /// Empty unless the format is P-Lingua.
  const std::map<std::string, double>& parameters;
};

void read_websnapse_json(std::string_view text, const reader_context& context);
void read_websnapse_yaml(std::string_view text, const reader_context& context);
void read_websnapse_xml(std::string_view text, const reader_context& context);
void read_plingua(std::string_view text, const reader_context& context);
void read_cusnp(std::string_view text, const reader_context& context);
void read_oclsnp(std::string_view text, const reader_context& context);

/// Whether a file that starts with numbers has OCLSNP's layout rather than CuSNP's.
bool looks_like_oclsnp(std::string_view text);

struct named_text {
  std::string name;
  std::string text;
};

/// The matrix, the starting counts and the rules. Its errors name their file.
void read_snpgpu(const named_text& matrix, const named_text& start, const named_text& rules, network_builder& builder);

}  // namespace spikemine::snp
