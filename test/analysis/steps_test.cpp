#include <set>

#include <spikemine/analyze.hpp>
#include <spikemine/generate.hpp>
#include <spikemine/recording_file.hpp>

#include "analysis/analyze.hpp"
#include "analysis/options.hpp"
#include "analysis/tables.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("a step alone gives the tables that it gives among the others", "[analysis][long]") {
  const recording spikes = generate_culture({.channels = 20, .duration = 100 * second}).spikes;
  const analysis_result all = analyze(spikes);
  for (const analysis::step& each : analysis::all_steps()) {
    CAPTURE(each.name);
    const analysis_result alone = analyze(spikes, {.only = {std::string(each.name)}});
    const std::vector<table> tables = tables_of(alone);
    CHECK(tables.size() < tables_of(all).size());
    for (const table& values : tables) {
      for (std::size_t row = 0; row < values.rows.size(); ++row) {
        const table whole = table_of(all, values.name);
        REQUIRE(values.rows.size() == whole.rows.size());
        for (const column& field : values.columns) {
          const table::cell& cell = values.at(row, field.name);
          REQUIRE((cell == whole.at(row, field.name) || cell == table::cell()));
        }
      }
    }
  }
  const analysis_result links = analyze(spikes, {.only = {"links"}});
  CHECK(table_of(links, "wells").at(0, "links") == table::cell(std::uint64_t{6}));
  CHECK(table_of(links, "wells").at(0, "sequences") == table::cell());
  CHECK_THAT(message_of([&] { table_of(links, "sequences"); }), contains("needs the step sequences"));
  CHECK_THAT(message_of([&] { analyze(spikes, {.only = {"link"}}); }), contains("must be some of measures"));
}

TEST_CASE("measures use the spikes that thinning drops, and the time of the whole plate", "[analysis]") {
  std::vector<tick> times{0, 60 * second};
  std::vector<channel_id> ids{0, 0};
  for (tick spike = 1; spike <= 9; ++spike) {
    times.push_back(spike * second);
    ids.push_back(spike <= 5 ? 1 : 2);
  }
  const recording plate({{"a", "A1"}, {"b", "B1"}, {"c", "B1"}}, times, ids);
  const analysis_result result =
      analyze(select(plate, {.wells = {"B1"}}),
              {.exclude_times = {{-second, 0}, {60 * second, 61 * second}}, .match_spikes = 3});
  CHECK(result.duration == 60 * second);
  CHECK(result.warnings.empty());
  CHECK(result.wells[0].spikes == 3);
  CHECK(result.wells[0].measures.at("active_electrodes") == table::cell(std::uint64_t{1}));
  CHECK(result.wells[0].measures.at("active_rate_hz") == table::cell(5.0 / 60));
  CHECK(analyze(plate).wells[0].measures.at("active_rate_hz") == table::cell());
}

TEST_CASE("invalid times, and the response to a trigger before the chosen times, are left out", "[analysis]") {
  std::vector<tick> times;
  for (tick spike = 0; spike <= 100; ++spike) times.push_back(spike * second);
  const recording spikes({{"a", "", {}, "noise"}}, times, std::vector<channel_id>(times.size()), {},
                         {5 * second, 19 * second}, {.invalid_times = {{50 * second, 60 * second}}});
  const recording part = select(select(spikes, {.from = 10 * second}), {.from = 20 * second});
  const analysis_result result = analyze(part, {.exclude_after_triggers = 3 * second, .only = {"measures"}});
  CHECK(result.duration == (80 - 10 - 2) * second);
  CHECK(result.spikes.size() == 81 - 10 - 2);
  REQUIRE(result.warnings.size() == 1);
  CHECK_THAT(result.warnings[0], contains("1 unit marked as noise") && contains("--units"));
}

TEST_CASE("every option reads back from its text, and is part of the key for resuming", "[analysis]") {
  for (const analysis::analysis_option& each : analysis::declared_options()) {
    CAPTURE(each.name);
    analysis_options options;
    CHECK(each.is_within_bounds(options));
    const std::map<std::string, std::string> texts{{"only", "links"},
                                                   {"span", "0,1.5"},
                                                   {"burst-method", "max-interval"},
                                                   {"max-interval", "1,2,3,4.5,6"},
                                                   {"network-burst-method", "rate"},
                                                   {"link-method", "window"}};
    const std::string text = each.kind == option_kind::text   ? texts.at(each.name)
                             : each.kind == option_kind::flag ? "true"
                             : each.kind == option_kind::real ? "0.75"
                                                              : "17";
    REQUIRE(each.parse(options, text));
    CHECK(each.text(options) == text);
    CHECK(analysis::fingerprint(options) != analysis::fingerprint({}));
  }
  for (const analysis::step& each : analysis::all_steps())
    CHECK_THAT(analysis::fingerprint({}), contains(std::string(each.name) + " " + std::to_string(each.revision)));
}

TEST_CASE("every column has a title, a meaning and a name of its own", "[analysis]") {
  std::set<std::string> per_well{"recording"};
  for (const analysis::declared_table& each : analysis::declared_tables()) {
    std::set<std::string> own;
    for (const column& field : std::span(each.columns).subspan(1)) {
      CAPTURE(each.name, field.name);
      CHECK((each.is_per_well ? per_well : own).insert(field.name).second);
      CHECK(!field.title.empty());
      CHECK(field.meaning.ends_with('.'));
    }
  }
}

}  // namespace
}  // namespace spikemine::test
