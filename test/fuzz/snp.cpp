// Any text is either refused with a message or read as a model; a model that is written reads back; and a small one
// runs, is searched and is checked.
// A text that starts with "?" is a condition, which is refused or has a witness that replays.

#include <cstdint>
#include <stdexcept>

#include <spikemine/error.hpp>

#include "snp/check/check.hpp"
#include "snp/engine/rule_tables.hpp"
#include "snp/families/families.hpp"
#include "snp/formats/read.hpp"
#include "snp/formats/write.hpp"
#include "snp/run/run.hpp"
#include "snp/search/explore.hpp"
#include "snp/search/replay.hpp"

namespace {

using namespace spikemine;

/// The matrix format's three files are one input, with a form feed between them.
std::string part_for(std::string_view text, const std::string& path) {
  for (int skipped = path.ends_with(".C0") ? 1 : path.ends_with(".Rx") ? 2 : 0; skipped > 0; --skipped) {
    text.remove_prefix(text.find('\f') + 1);
  }
  return std::string(text.substr(0, text.find('\f')));
}

void replay(const snp::network& system, const snp::computation& witness, const std::string& claim, const job& host) {
  try {
    replay_witness(system, witness, claim, host);
  } catch (const error& cause) {
    throw std::logic_error(cause.what());
  }
}

void check_and_replay(const snp::model& system, const snp::check_options& claim, const snp::work_site& site) {
  const std::optional<snp::counterexample> failure = check_claim(system, claim, site).failure;
  if (failure && !failure->find.empty())
    replay(failure->system.definition(), failure->witness, failure->find, site.host);
}

/// The trace is walked from the definition, so it checks the run.
void simulate(const snp::network& system, job& host) {
  if (system.source_count() > 12 || system.rules.size() > 24) return;
  const std::unique_ptr<snp::engine> cpu = snp::make_cpu_engine(host);
  const snp::work_site site{*cpu, host, [](double) {}};
  const snp::run_result run = run_once(system, {.steps = 6, .trace = true}, site);
  if (run.spikes != run.trace.states.back().spikes || run.anti_spikes != run.trace.states.back().anti_spikes) {
    throw std::logic_error("a run and its trace differ");
  }
  explore_states(system, {.bounds = {3, 50}}, site);
  check_and_replay(snp::model(system), {.expect = "step < 2", .bounds = {2, 50}}, site);
}

void ask(const std::string& condition, job& host) {
  static const snp::model system(snp::build_family("pi1", {}, 1U << 20));
  const std::unique_ptr<snp::engine> cpu = snp::make_cpu_engine(host);
  const snp::work_site site{*cpu, host, [](double) {}};
  const snp::check_options cases{.variables = {{"n", 0, 2}}, .spikes = {{"1", "n"}}, .bounds = {5, 100}};
  for (const auto part : {&snp::check_options::always, &snp::check_options::expect, &snp::check_options::possible}) {
    snp::check_options claim = cases;
    claim.*part = condition;
    check_and_replay(system, claim, site);
  }
  const snp::explore_result found = explore_states(system.definition(), {{5, 100}, condition}, site);
  if (found.answer == snp::verdict::found) replay(system.definition(), found.witness, condition, host);
}

void read_and_write(std::string_view text, job& host) {
  if (text.starts_with('?')) return ask(std::string(text.substr(1)), host);
  const bool is_matrix = text.find('\f') != std::string_view::npos;
  const snp::network system = snp::read_network(
      is_matrix ? "model.M" : "model", {}, [&](const std::string& path) { return part_for(text, path); }, host);
  compile_rules(system, snp::table_detail::rules, host);
  write_dot(system, [](std::string_view) {}, host);
  simulate(system, host);
  for (const auto write : {snp::write_websnapse_json, snp::write_plingua}) {
    if (write == snp::write_websnapse_json && system.is_general()) continue;
    std::string written;
    write(system, [&](std::string_view piece) { written += piece; }, host);
    const snp::network again = snp::read_network("again", {}, [&](const std::string&) { return written; }, host);
    if (again.targets.size() < system.targets.size()) throw std::logic_error("synapses were lost in writing");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static job host({.threads = 1, .memory_limit = 2 << 20});
  try {
    read_and_write({reinterpret_cast<const char*>(data), size}, host);
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
