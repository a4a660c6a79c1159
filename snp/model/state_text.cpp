#include "snp/model/state_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

/// Takes the pieces of a state's text from its front.
class state_reader {
 public:
  explicit state_reader(std::string_view text) : whole_(text), rest_(trim(text)) {}

  bool accept(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_ = trim(rest_.substr(1));
    return true;
  }

  /// A number, and then `closing` if there is one.
  std::uint32_t number(char closing = 0) {
    std::uint32_t value = 0;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_ = trim(rest_.substr(end - rest_.data()));
    if (failure != std::errc{} || (closing != 0 && !accept(closing))) malformed();
    return value;
  }

  void finish() const {
    if (!rest_.empty()) malformed();
  }

 private:
  [[noreturn]] void malformed() const {
    throw input_error(fmt::format("{} is not a state; write the counts in neuron order, as 2,1,1", in_quotes(whole_)));
  }

  std::string_view whole_;
  std::string_view rest_;
};

void read_neuron(state_reader& reader, const network& system, neuron_id neuron, state& parsed) {
  const auto anti_follows = [&] { return system.has_anti_spikes() && reader.accept('-'); };
  std::vector<spike_count>& counts = anti_follows() ? parsed.anti_spikes : parsed.spikes;
  counts[neuron] = reader.number();
  if (reader.accept('[')) {
    const std::uint32_t steps = reader.number(':');
    const bool anti = anti_follows();
    parsed.closed.push_back({neuron, steps, reader.number(']'), anti});
  } else if (reader.accept('~')) {
    if (const std::uint32_t steps = reader.number(); steps > 0) parsed.waiting.push_back({neuron, steps});
  }
}

std::string neuron_text(const state& current, neuron_id neuron) {
  std::string text = std::to_string(count_in(current, neuron));
  const auto closed = std::ranges::lower_bound(current.closed, neuron, {}, &state::closed_neuron::neuron);
  if (closed != current.closed.end() && closed->neuron == neuron) {
    text += fmt::format("[{}:{}]", closed->steps_left, pending_in(*closed));
  }
  const auto waiting = std::ranges::lower_bound(current.waiting, neuron, {}, &state::waiting_neuron::neuron);
  if (waiting != current.waiting.end() && waiting->neuron == neuron) text += fmt::format("~{}", waiting->steps);
  return text;
}

}  // namespace

std::string state_text(const network& system, const state& current) {
  std::string text;
  for (neuron_id neuron = 0; neuron < current.spikes.size(); ++neuron) {
    if (system.is_environment(neuron)) continue;
    if (!text.empty()) text += ',';
    text += neuron_text(current, neuron);
  }
  if (current.input_position < system.input_length()) text += fmt::format("@{}", current.input_position);
  return text;
}

state parse_state_text(const network& system, std::string_view text) {
  state_reader reader(text);
  state parsed{.spikes = std::vector<spike_count>(system.neuron_count()),
               .input_position = system.input_length(),
               .anti_spikes = std::vector<spike_count>(system.initial_anti.size())};
  const bool bracketed = reader.accept('(');
  bool first = true;
  for (neuron_id neuron = 0; neuron < parsed.spikes.size(); ++neuron) {
    if (system.is_environment(neuron)) continue;
    if (!std::exchange(first, false) && !reader.accept(',')) {
      throw input_error(
          fmt::format("the state {} has no count for neuron {}", in_quotes(text), in_quotes(system.names[neuron])));
    }
    read_neuron(reader, system, neuron, parsed);
  }
  if (reader.accept(',')) throw input_error(fmt::format("the state {} has more counts than neurons", in_quotes(text)));
  if (reader.accept('@')) parsed.input_position = std::min(parsed.input_position, reader.number());
  if (bracketed) reader.accept(')');
  reader.finish();
  return parsed;
}

std::vector<neuron_id> busy_neurons(const state& current) {
  std::vector<neuron_id> busy;
  for (neuron_id neuron = 0; neuron < current.spikes.size(); ++neuron) {
    if (count_in(current, neuron) != 0) busy.push_back(neuron);
  }
  for (const state::closed_neuron& each : current.closed) busy.push_back(each.neuron);
  sort_and_deduplicate(busy);
  return busy;
}

std::string named_counts(const network& system, const state& current, std::span<const neuron_id> neurons) {
  std::string text;
  for (const neuron_id neuron : neurons) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", system.names[neuron], neuron_text(current, neuron));
  }
  return text;
}

}  // namespace spikemine::snp
