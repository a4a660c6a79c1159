#include <fmt/core.h>

#include <spikemine/error.hpp>
#include <spikemine/snp.hpp>

#include "api/snp_jobs.hpp"
#include "core/text.hpp"
#include "cuda/matrix/engine.hpp"
#include "datasets/source.hpp"
#include "datasets/text/encoding.hpp"
#include "snp/check/check.hpp"
#include "snp/families/families.hpp"
#include "snp/formats/read.hpp"
#include "snp/formats/write.hpp"
#include "snp/model/matrix.hpp"
#include "snp/run/run.hpp"
#include "snp/search/explore.hpp"
#include "snp/search/language.hpp"
#include "snp/search/replay.hpp"

namespace spikemine::snp {
namespace {

struct moved_to_gpu {};

/// Runs and times `algorithm(site)`. Left to choose, it starts on the CPU, and again on the GPU once the work has shown
/// that it is large.
template <class Algorithm>
auto on_best_engine(backend& where, const char* name, Algorithm algorithm) {
  std::invoke_result_t<Algorithm, work_site> result;
  const auto expect = [&](double seconds) {
    if (!where.undecided()) return;
    where.consider_gpu(seconds);
    if (where.gpu() != nullptr) throw moved_to_gpu{};
  };
  const auto attempt = [&] { result = algorithm(work_site{*make_engine(where), where.host(), expect}); };
  const run_report report = where.run(name, [&] {
    try {
      attempt();
    } catch (const moved_to_gpu&) {
      where.fall_back_to_cpu(attempt, [] {});
    }
  });
  result.run = report;
  return result;
}

}  // namespace

std::unique_ptr<engine> make_engine(backend& where) {
  if constexpr (cuda_built) {
    if (where.gpu() != nullptr) return gpu::make_snp_engine(*where.gpu(), where.host());
  }
  return make_cpu_engine(where.host());
}

std::string load_text(const std::string& path, const job& host) {
  datasets::source file(path);
  if (file.is_folder()) file.fail("this is a folder; name a file in it");
  if (!file.is_text()) file.fail("this is not a text file");
  datasets::text_decoder decoder(file.head());
  std::string bytes;
  std::string text;
  for (bool more = true; more;) {
    host.check_stop();
    more = file.append_to(bytes, 1U << 20);
    decoder.decode(bytes, !more, text);
    if (text.size() > host.memory_budget() / 4) {
      throw limit_error(fmt::format("{} does not fit in the memory budget; raise --memory-limit", file.name()));
    }
  }
  return datasets::as_utf8(text);
}

model read_model(const std::string& path, std::string_view format, const execution& where) {
  return read_model(path, format, where, {});
}

model read_model(const std::string& path, std::string_view format, const execution& where,
                 const std::map<std::string, double>& parameters) {
  const job host(where);
  const auto load = [&](const std::string& each) { return load_text(each, host); };
  return model(read_network(path, format, load, host, parameters));
}

void write_model(const model& system, std::string_view format, const text_sink& write, const execution& where) {
  const job host(where);
  if (format == "plingua") return write_plingua(system.definition(), write, host);
  if (format == "websnapse-json") return write_websnapse_json(system.definition(), write, host);
  if (format == "dot") return write_dot(system.definition(), write, host);
  throw input_error(fmt::format("a model is written as plingua, websnapse-json or dot, not as {}", in_quotes(format)));
}

model generate(std::string_view family, const family_options& options, const execution& where) {
  return model(build_family(family, options, job(where).memory_budget()));
}

transition_matrix matrix(const model& system, const execution& where) {
  return build_matrix(system.definition(), job(where));
}

run_result run_on(backend& where, const model& system, const run_options& options) {
  return on_best_engine(where, "changes",
                        [&](const work_site& site) { return run_once(system.definition(), options, site); });
}

ensemble_result run_many_on(backend& where, const model& system, std::uint32_t runs, const run_options& options) {
  return on_best_engine(where, "ensemble",
                        [&](const work_site& site) { return run_ensemble(system.definition(), runs, options, site); });
}

explore_result explore_on(backend& where, const model& system, const explore_options& options) {
  return on_best_engine(where, "breadth-first",
                        [&](const work_site& site) { return explore_states(system.definition(), options, site); });
}

numbers_result numbers_on(backend& where, const model& system, const numbers_options& options) {
  return on_best_engine(where, "breadth-first",
                        [&](const work_site& site) { return find_numbers(system.definition(), options, site); });
}

check_result check_on(backend& where, const model& system, const check_options& options) {
  return on_best_engine(where, "cases", [&](const work_site& site) { return check_claim(system, options, site); });
}

check_result check(const model& system, const check_options& options, const execution& where) {
  backend chosen(where);
  return check_on(chosen, system, options);
}

language_result language(const model& system, const language_options& options, const execution& where) {
  backend chosen(where);
  return on_best_engine(chosen, "breadth-first",
                        [&](const work_site& site) { return find_words(system.definition(), options, site); });
}

accepts_result accepts(const model& system, const accepts_options& options, const execution& where) {
  backend chosen(where);
  return on_best_engine(chosen, "cases", [&](const work_site& site) { return find_accepted(system, options, site); });
}

run_result run(const model& system, const run_options& options, const execution& where) {
  backend chosen(where);
  return run_on(chosen, system, options);
}

ensemble_result run_many(const model& system, std::uint32_t runs, const run_options& options, const execution& where) {
  backend chosen(where);
  return run_many_on(chosen, system, runs, options);
}

explore_result explore(const model& system, const explore_options& options, const execution& where) {
  backend chosen(where);
  return explore_on(chosen, system, options);
}

numbers_result numbers(const model& system, const numbers_options& options, const execution& where) {
  backend chosen(where);
  return numbers_on(chosen, system, options);
}

run_result replay(const model& system, const computation& witness, std::string_view find, const execution& where) {
  if (where.device == device_choice::gpu) throw input_error("a witness is checked on the CPU; leave out --device gpu");
  backend chosen(where);
  run_result result;
  const run_report report =
      chosen.run("replay", [&] { result = replay_witness(system.definition(), witness, find, chosen.host()); });
  result.run = report;
  return result;
}

}  // namespace spikemine::snp
