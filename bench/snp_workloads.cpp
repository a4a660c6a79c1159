#include "bench/snp_workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include <spikemine/error.hpp>

#include "api/snp_jobs.hpp"
#include "bench/snp_dense.hpp"

namespace spikemine::bench {
namespace {

void check_answer(bool is_right) {
  if (!is_right) throw std::logic_error("a benchmark of SN P systems gave a wrong answer");
}

/// The sum of (i + 1) times the count of neuron i.
std::uint64_t checksum(const auto& counts) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) sum += (i + 1) * counts[i];
  return sum;
}

/// The first `wires` neurons start with the values, and the last must end with them in order.
snp_workload sorting(std::string name, std::string experiment, std::string family, std::uint32_t wires,
                     std::uint32_t steps) {
  return {std::move(name),
          std::move(experiment),
          std::move(family),
          {.size = wires},
          [=](backend& where, const snp::model& system, snp_form form) {
            const snp::run_result result =
                form == snp_form::dense ? run_dense(where, system, {.steps = steps}) : snp::run_on(where, system, {});
            std::vector values(system.initial_spikes().begin(), system.initial_spikes().begin() + wires);
            std::ranges::sort(values);
            check_answer(result.steps == steps && std::ranges::equal(values, std::span(result.spikes).last(wires)));
            return snp_timing{result.stepping_seconds, result.run.compute_seconds};
          }};
}

snp_workload sorter(std::string experiment, std::uint32_t n) {
  return sorting(fmt::format("sorter-{}", n), std::move(experiment), "sorter", n, n + 1);
}

snp_workload life_workload(const std::string& family, std::uint64_t answer) {
  return {family, "run", family, {.size = 2500}, [=](backend& where, const snp::model& system, snp_form) {
            const snp::run_result result = snp::run_on(where, system, {.steps = 100});
            check_answer(checksum(result.spikes) == answer);
            return snp_timing{result.stepping_seconds, result.run.compute_seconds};
          }};
}

snp_workload ring() {
  return {"ring", "run", "ring", {}, [](backend& where, const snp::model& system, snp_form) {
            const snp::ensemble_result result = snp::run_many_on(where, system, 1'000'000, {.steps = 200, .seed = 1});
            check_answer(checksum(result.total_spikes) == 2'086'131'905);
            return snp_timing{result.stepping_seconds, result.run.compute_seconds};
          }};
}

struct search_answer {
  std::uint64_t states;
  std::uint64_t edges;
  std::uint64_t halting;
};

snp_workload search(const std::string& name, std::string family, std::uint32_t size, search_answer answer,
                    snp::search_bounds bounds = {}) {
  return {name, "explore", std::move(family), {.size = size}, [=](backend& where, const snp::model& system, snp_form) {
            const snp::explore_result result = snp::explore_on(where, system, {bounds});
            if (result.end == snp::search_end::memory) throw limit_error("its states do not fit in the memory budget");
            check_answer(result.states == answer.states && result.edges == answer.edges &&
                         result.halting == answer.halting);
            return snp_timing{0, result.run.compute_seconds};
          }};
}

/// All pairs of numbers of so many bits.
snp_workload adding(int bits) {
  const std::int64_t most = (std::int64_t{1} << bits) - 1;
  const snp::check_options claim{.variables = {{"a", 0, most}, {"b", 0, most}},
                                 .inputs = {{"x", "binary(a)"}, {"y", "binary(b)"}},
                                 .expect = "binary(out) == 2*(a+b)"};
  return {fmt::format("adder-{}", bits), "check", "adder", {}, [=](backend& where, const snp::model& system, snp_form) {
            if (bits > 8 && where.gpu() == nullptr) throw limit_error("it would take minutes");
            const snp::check_result result = snp::check_on(where, system, claim);
            check_answer(result.answer == snp::check_answer::holds && result.cases == std::uint64_t{1} << 2 * bits);
            return snp_timing{0, result.run.compute_seconds};
          }};
}

snp_workload asynchronous(snp_workload work) {
  work.mode = snp::firing_mode::asynchronous;
  return work;
}

}  // namespace

snp::model snp_workload::build(const execution& where) const {
  snp::model system = snp::generate(family, size, where);
  system.set_mode(mode);
  return system;
}

std::vector<snp_workload> snp_workloads() {
  return {sorter("growth", 16), sorter("growth", 32), sorter("growth", 64), sorter("growth", 128),
          sorter("growth", 256), sorter("run", 1000), sorter("run", 5000),
          sorting("bitonic", "run", "bitonic", 1U << 14, 309), life_workload("life", 31'525'605'836'182),
          life_workload("life-shuffled", 31'516'846'331'974), ring(),
          search("subset-20", "subset-sum-uniform", 20, {150'703'182, 151'736'485, 15'272}),
          search("subset-22", "subset-sum-uniform", 22, {707'095'576, 711'236'657, 53'222}),
          search("branching-4", "branching", 4, {265'416'265, 1'066'911'120, 18'413'928}, {.max_depth = 60}),
          search("branching-8", "branching", 8, {270'575'283, 939'083'616, 3'561'616}, {.max_depth = 6}),
          search("sat-26", "sat", 26, {134'217'762, 201'326'624, 1}),
          asynchronous(
              search("async-branching-4", "branching", 4, {942'593'423, 9'666'963'640, 63'848'462}, {.max_depth = 60})),
          // Its states are a Catalan number, and its halting states a Motzkin number.
          asynchronous(search("async-chain-16", "chain", 16, {129'644'790, 6'233'399'525, 853'467})), adding(8),
          adding(16)};
}

}  // namespace spikemine::bench
