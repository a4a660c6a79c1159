// The public models of other modes, of P-Lingua's fine points and of WebSnapse 4, and their known answers.

#include <fmt/core.h>

#include <set>

#include "api/snp_jobs.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

snp::model variant_model(const std::string& file) { return snp::read_model(shared_path("snp-variants/" + file)); }

}  // namespace

TEST_CASE("public models of each mode and of P-Lingua halt as they should", "[snp][backend][shared]") {
  backend where(device_under_test());
  // Each halting state, and the fewest steps to it.
  for (const auto& [file, expected] : std::vector<std::pair<std::string, std::set<std::string>>>{
           {"plingua/dup_arc", {"0,4 after 4"}},
           {"plingua/realdiv", {"15,0 after 0"}},
           {"plingua/ceilrange", {"3,0 after 0"}},
           {"plingua/intdiv2", {"3,0 after 0"}},
           {"plingua/pow", {"64,0 after 0"}},
           {"plingua/neg", {"14,0 after 0"}},
           {"plingua/minst_twice", {"2,0 after 3"}},
           {"plingua/brace_label", {"1,0,0 after 2"}},
           {"plingua/idxvar", {"3,5 after 0"}},
           {"plingua/floor", {"3 after 0"}},
           {"plingua/two_sided", {"0,4 after 4"}},
           {"modes/async_join", {"0,0,0,1 after 2", "0,0,0,0 after 3"}},
           {"modes/seq_1", {"0,0,0,3,0 after 3", "0,0,0,0,1 after 5", "0,0,0,0,0 after 6"}},
           {"modes/seq_2", {"0,0,0,0,1 after 4"}},
           {"modes/seq_3", {"0,0,0,0,1 after 5"}},
           {"modes/anti_guard", {"0,3 after 3"}},
           {"modes/anti_output", {"0 after 3"}},
           {"modes/anti_annihilate", {"0,0,0,0 after 3"}}}) {
    CAPTURE(file);
    const snp::model system = variant_model(file + ".pli");
    std::set<std::string> ends;
    snp::explore_on(where, system, {.on_state = [&](const snp::state& each, std::uint32_t level, bool halting) {
                      if (halting) ends.insert(fmt::format("{} after {}", system.describe_state(each), level));
                    }});
    CHECK(ends == expected);
    CHECK(snp::explore_on(where, system, {.find = "nonhalting"}).answer == snp::verdict::none);
    const std::string end = system.describe_state(snp::run_on(where, system, {.trace = true}).trace.states.back());
    CHECK(expected.lower_bound(end)->starts_with(end + " after"));
  }
}

TEST_CASE("public variants give their known trains and numbers", "[snp][backend][shared]") {
  using values = std::vector<std::uint32_t>;
  backend where(device_under_test());
  const auto run_of = [&](const std::string& file) { return snp::run_on(where, variant_model(file), {}); };
  CHECK(run_of("modes/anti_output.pli").outputs[0] == values{1, 0, 1});
  CHECK(run_of("modes/anti_output.pli").anti_outputs[0] == values{0, 1, 0});
  CHECK(run_of("modes/anti_annihilate.pli").outputs[0] == values{0, 0, 1});
  CHECK(run_of("websnapse-v4/bit-adder-serial.json").outputs[0] == values{0, 0, 1, 0, 0, 1});
  CHECK(run_of("websnapse-v4/even-parity-checker.json").outputs[0] == values{0, 1, 1, 0, 1, 1});
  CHECK(snp::numbers_on(where, variant_model("websnapse-v4/2n-generator.json"), {9}).numbers == values{4, 6, 8});
  CHECK(snp::numbers_on(where, variant_model("proofs/half.pli"), {9}).numbers == values{3});
  snp::model joining = variant_model("modes/async_join.pli");
  joining.set_outputs(joining.neuron_names().last(1));
  CHECK(snp::numbers_on(where, joining, {9}).numbers == values{0, 1});
  CHECK_THAT(message_of([] { variant_model("numerical.json"); }), contains("numerical SN P systems"));
}

}  // namespace spikemine::test
