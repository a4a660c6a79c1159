// docs/analyze-reference.md is made of the declarations. SPIKEMINE_REWRITE_DOCS=1 makes this test write it anew.

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "analysis/options.hpp"
#include "analysis/tables.hpp"
#include "core/table.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

std::string options_section() {
  std::string text =
      "## Options\n\nIn Python an option is a keyword with `_` for `-`, and a time ends in `_ms`. In C++ it is a "
      "member of "
      "`analysis_options`.\n\n| Option | Default | Meaning | Must be |\n|---|---|---|---|\n";
  for (const analysis::analysis_option& each : analysis::declared_options()) {
    const std::string fallback = each.text({}) + (each.kind == option_kind::duration ? " ms" : "");
    text += fmt::format("| `--{}` | {} | {} | {} |\n", each.name, fallback, each.help, each.bounds);
  }
  return text;
}

std::string table_section(const analysis::declared_table& declared) {
  std::string steps;
  for (const std::string_view step : declared.steps)
    steps += fmt::format("{}`{}`", steps.empty() ? " From the step " : " or ", step);
  std::string text =
      fmt::format("\n## {}{}\n\nA row for each {}.{}\n\n| Column | Type | Unit | Meaning |\n|---|---|---|---|\n",
                  declared.name, declared.has_file ? ".csv" : "", declared.subject, steps.empty() ? "" : steps + ".");
  for (const column& each : declared.columns)
    text += fmt::format("| `{}` | {} | {} | {} |\n", each.name, name_of(each.type), each.unit, each.meaning);
  return text;
}

TEST_CASE("the manual lists the options and columns as they are declared", "[analysis]") {
  std::string page =
      "# Options and columns of `analyze`\n\n<!-- Made from the declarations; docs/architecture.md says how. -->\n"
      "[Analysing](analyze.md) says how they are used. A value that is not defined is an empty cell.\n\n" +
      options_section();
  for (const analysis::declared_table& each : analysis::declared_tables()) page += table_section(each);
  const std::string path = source_path("docs/analyze-reference.md");
  if (std::getenv("SPIKEMINE_REWRITE_DOCS") != nullptr) std::ofstream(path) << page;
  INFO("to bring the page up to date, run this test with SPIKEMINE_REWRITE_DOCS=1");
  CHECK((read_file(path) == page));
}

}  // namespace
}  // namespace spikemine::test
