#include <fmt/core.h>

#include <spikemine/compare.hpp>
#include <spikemine/study.hpp>

#include "bench/studies.hpp"
#include "core/random.hpp"
#include "core/table.hpp"
#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

comparison_result compared(std::string_view text, const compare_options& options) {
  const scratch_folder folder;
  return compare(folder.write("wells.csv", text), options);
}

std::string refusal_of(std::string_view text, const compare_options& options) {
  return message_of([&] { compared(text, options); });
}

/// Some columns of a table, as CSV without its header.
std::string cells_of(const table& rows, const std::vector<std::string>& names) {
  const std::string text = to_csv(with_columns(rows, names));
  return text.substr(text.find('\n') + 1);
}

std::string all_said(const comparison_result& result) {
  std::string text;
  for (const std::string& each : result.notes) text += "note: " + each + '\n';
  for (const std::string& each : result.warnings) text += "warning: " + each + '\n';
  return text;
}

/// Each row's text follows from its number.
std::string rows_under(std::string header, int count, const std::function<std::string(int)>& row) {
  for (int i = 0; i < count; ++i) header += '\n' + row(i);
  return header + '\n';
}

const char* group_of(bool is_treated) { return is_treated ? "drug" : "control"; }

TEST_CASE("groups that share plates are compared within them", "[study]") {
  // The drug adds 10, but most of its wells are on the plate that is 100 lower.
  const std::string wells = rows_under("plate,well,group,rate", 16, [](int i) {
    const bool is_treated = i < 6 || i >= 14;
    return fmt::format("{},A{},{},{}", i / 8, i % 8, group_of(is_treated), i / 8 * 100 + (is_treated ? 10 : 0) + i % 2);
  });
  const comparison_result result = compared(wells, {.by = "group"});
  CHECK(cells_of(result.comparisons, {"measure", "n", "n_control", "plates", "difference", "test"}) ==
        "rate,8,8,2,10,van_elteren\n");
  CHECK_THAT(all_said(result), contains("took the plate from the column \"plate\" (2 plates)"));
  CHECK(number_in(compared(wells, {.by = "group", .block = {"none"}}).comparisons.at(0, "difference")) < 0);
}

TEST_CASE("with one group a plate the plate is the unit, and one plate a group has no p", "[study]") {
  const std::string wells = rows_under("Plate ID,well,group,rate", 32, [](int i) {
    return fmt::format("P{},A{},{},{}", i / 8, i % 8, group_of(i >= 16), i / 8 * 10 + i % 8);
  });
  const table four = compared(wells, {.by = "group"}).comparisons;
  CHECK(cells_of(four, {"n", "difference", "test", "note"}) ==
        "16,20,plate_t,the unit is the plate: 2 plates against 2\n");
  // With two degrees of freedom, p = 1 - t / sqrt(2 + t^2), and here t^2 = 8.
  CHECK(*number_in(four.at(0, "p")) == Approx(1 - std::sqrt(0.8)));
  const comparison_result two = compared(wells, {.by = "group", .where = {"plate id=P0", "plate id=P3"}});
  CHECK(cells_of(two.comparisons, {"n", "difference", "low", "p", "q", "status"}) == "8,30,,,,too_few_plates\n");
  CHECK_THAT(all_said(two), contains("warning: no p-value for 1 of 1 comparison: a group has one plate"));
}

/// Eight wells on days 7, 14 and 28. The last four gain 1 a day.
std::string three_days() {
  return rows_under("well,group,DIV,rate", 24, [](int i) {
    const int day = 7 << (i / 8);
    return fmt::format("A{},{},{},{}", i % 8, group_of(i % 8 >= 4), day, 14 + (i % 8 >= 4 ? day - 7 : 0));
  });
}

TEST_CASE("a well that was recorded again counts once", "[study]") {
  CHECK(cells_of(compared(three_days(), {.by = "group"}).comparisons, {"n", "p", "status"}) == "4,,same_well_twice\n");
  CHECK(cells_of(compared(three_days(), {.by = "DIV"}).comparisons, {"group", "n", "p"}) == "14,8,\n28,8,\n");
  CHECK(cells_of(compared(three_days(), {.by = "group", .within = {"div"}}).comparisons, {"DIV", "n", "difference"}) ==
        "7,4,0\n14,4,7\n28,4,21\n");
}

TEST_CASE("wells are followed by area, by share of a baseline, or in pairs", "[study]") {
  CHECK(cells_of(compared(three_days(), {.by = "group", .repeated = "DIV"}).comparisons, {"n", "difference"}) ==
        "4,10.5\n");
  CHECK(cells_of(compared(three_days(), {.by = "group", .repeated = "DIV", .baseline = "7"}).comparisons,
                 {"DIV", "n", "median", "median_control"}) == "14,4,150,100\n28,4,250,100\n");
  CHECK(cells_of(compared(three_days(), {.repeated = "DIV"}).comparisons, {"group", "control", "n", "p", "test"}) ==
        "14,7,8,0.125,wilcoxon\n28,7,8,0.125,wilcoxon\n");

  // The baseline is found though it comes last, and though its wells were not treated yet.
  const std::string phases = rows_under("well,group,phase,rate", 16, [](int i) {
    return i < 8 ? fmt::format("A{},{},after,{}", i, group_of(i >= 4), (i + 1) * (i >= 4 ? 1 : 2))
                 : fmt::format("A{},,before,{}", i - 8, (i - 7) * 2);
  });
  CHECK(cells_of(compared(phases, {.by = "group", .repeated = "phase"}).comparisons, {"phase", "n", "difference"}) ==
        "after,4,-50\n");
}

TEST_CASE("an area is taken over the time that all plates cover", "[study]") {
  const std::string wells = rows_under("plate,well,group,day,rate", 16, [](int i) {
    const int day = i / 4 % 2 * 10 + i / 8 * 2;  // 0 and 10, or 2 and 12
    return fmt::format("{},A{},{},day {},{}", i / 8, i % 4, group_of(i % 4 >= 2), day, day);
  });
  const table rows = compared(wells, {.by = "group", .repeated = "day"}).comparisons;
  CHECK(cells_of(rows, {"n", "median", "sd"}) == "4,6,0\n");
  CHECK_THAT(cells_of(rows, {"note"}), contains("the plates share only day 2 to day 10"));
  CHECK_THAT(all_said(compared(wells, {.by = "group", .repeated = "day"})), contains("warning: the areas leave out"));
}

TEST_CASE("wells without a value are counted, and flags are compared as shares", "[study]") {
  const std::string wells = rows_under("group,burst_s,bursts", 12, [](int i) {
    return fmt::format("{},{},{}", group_of(i >= 6), i >= 6 ? "NA" : "0.5", i >= 6 ? "FALSE" : "TRUE");
  });
  const comparison_result result = compared(wells, {.by = "group"});
  CHECK(cells_of(result.comparisons, {"n", "undefined", "undefined_control", "difference", "status"}) ==
        "0,6,0,,too_few_wells\n6,0,0,-1,ok\n");
  CHECK_THAT(all_said(result), contains("may itself be the effect, for \"burst_s\""));

  const table omitted = compared("well,day,rate\nA,1,1\nB,1,2\nC,1,3\nA,2,2\nB,2,4\n", {.repeated = "day"}).comparisons;
  CHECK(cells_of(omitted, {"n", "undefined", "undefined_control"}) == "2,1,0\n");
}

TEST_CASE("groups are taken as people type them", "[study]") {
  const comparison_result result = compared(
      "group,rate\ncontrol,1\n\"control \",2\nControl,3\ncomtrol,1\ndrug A,4\ndrug A,5\ndrug B,4\n", {.by = "Group"});
  CHECK(cells_of(result.comparisons, {"group", "control", "n_control"}) ==
        "comtrol,control,3\ndrug A,control,3\ndrug B,control,3\n");
  CHECK_THAT(all_said(result), contains("note: took \"Control\", \"control\" in \"group\" as one"));
  CHECK_THAT(all_said(result), contains("warning: \"comtrol\" and \"control\""));
  CHECK_THAT(all_said(result), !contains("drug B"));
  CHECK_THAT(all_said(compared("group,rate\nwild type,1\nwild-type,1\nCre,1\nCre-,1\n", {.by = "group"})),
             contains(R"("wild type" and "wild-type")") && !contains("Cre-"));

  const std::string doses = "dose;rate\n10;1\n0,3;2\n3e-04;3\n0.3;4\n0;5\n3;6\n";
  CHECK(cells_of(compared(doses, {.by = "dose"}).comparisons, {"group", "n"}) == "3e-04,1\n\"0,3\",2\n3,1\n10,1\n");
}

TEST_CASE("a table from R has no group NA and no measure X, and its control is found by a word", "[study]") {
  const std::string wells = rows_under("X,Recording Date,group,rate", 9, [](int i) {
    return fmt::format("{},{},{},{}", i + 1, 20240101 + i, std::array{"Bicuculline", "Vehicle control", "NA"}.at(i % 3),
                       i % 4);
  });
  const comparison_result result = compared(wells, {.by = "group"});
  CHECK(cells_of(result.comparisons, {"measure", "group", "control"}) == "rate,Bicuculline,Vehicle control\n");
  CHECK_THAT(all_said(result), contains("warning: took \"NA\""));
}

TEST_CASE("plates are found under the names of arrays", "[study]") {
  for (const std::string heading : {"MEA plate", "MEA_ID", "dish"}) {
    const std::string wells = rows_under(heading + ",group,rate", 12,
                                         [](int i) { return fmt::format("P{},{},{}", i / 6, group_of(i >= 6), i); });
    CHECK(cells_of(compared(wells, {.by = "group"}).comparisons, {"status"}) == "too_few_plates\n");
  }
}

TEST_CASE("ties do not hide a difference, nor omitted rows a well", "[study]") {
  const std::string wells =
      rows_under("well,day,links", 80, [](int i) { return fmt::format("W{},{},{}", i % 40, i / 40, i >= 72 ? 5 : 0); });
  CHECK(cells_of(compared(wells, {.repeated = "day"}).comparisons, {"difference"}) == "1\n");
  const std::string all = three_days();
  const compare_options by_day{.by = "group", .within = {"DIV"}};
  CHECK_THAT(all_said(compared(all, by_day)), !contains("no row"));
  CHECK_THAT(all_said(compared(all.substr(0, all.rfind("A6")), by_day)), contains("no row for 2 wells"));
}

TEST_CASE("identifiers are no measures", "[study]") {
  const std::string wells =
      rows_under(",sample_id,Batch,age (days),dose_uM,group,cv.time,burst index,spikes per well", 4,
                 [](int i) { return fmt::format("{0},{0},{0},{0},{0},{1},{0},{0},{0}", i, i % 2); });
  CHECK(cells_of(compared(wells, {.by = "group"}).comparisons, {"measure"}) ==
        "cv.time\nburst index\nspikes per well\n");
  CHECK(cells_of(compared(wells, {.by = "group", .measures = {"dose_uM,batch"}}).comparisons, {"measure"}) ==
        "dose_uM\nBatch\n");
}

TEST_CASE("a table gives the same however it was saved", "[study]") {
  const auto result_of = [](std::string_view text) { return to_csv(compared(text, {.by = "group"}).comparisons); };
  const std::string clean = result_of("group,rate\na,0.5\na,1.25\nb,2\nb,1234.5\n");
  CHECK(result_of("\xef\xbb\xbfMy study\r\n\r\ngroup;rate\r\na;0,5\r\na;1,25\r\nb;2\r\nb;1.234,5\r\n;\r\n") == clean);
  CHECK(result_of("# exported\ngroup\trate\n\"a\"\t 0.5\na\t1.25\nb\t2e0\nb\t1,234.5") == clean);
  CHECK(result_of("group,rate\na,0.5 Hz\na,1.25 Hz\nb,2 Hz\nb,1234.5 Hz\n") == clean);
  CHECK(result_of("group;rate;count\na;0,5;1.000\nb;0,25;2.500\n") ==
        result_of("group,rate,count\na,0.5,1000\nb,0.25,2500\n"));
  CHECK_THAT(all_said(compared("group,rate\na,1\nb,2\n#3,4\n", {.by = "group"})), contains(":4: rows that start like"));
}

TEST_CASE("what cannot be compared is refused with its cause", "[study]") {
  const std::string wells = "group,day,rate\na,1,1\na,1,2\nb,2,3\nb,2,4\n";
  CHECK_THAT(refusal_of(wells, {.by = "grop"}),
             contains(R"(no column "grop", but has "group", "day", "rate"; did you)"));
  CHECK_THAT(refusal_of(wells, {.by = "group", .control = "c"}), contains(R"("group" has "a", "b")"));
  CHECK_THAT(refusal_of(wells, {.by = "group", .where = {"day=3"}}), contains(R"("day" has "1", "2")"));
  CHECK_THAT(refusal_of(wells, {.by = "group", .where = {"day=1"}}), contains(R"(has only "a")"));
  CHECK_THAT(refusal_of(wells, {.by = "group", .within = {"group"}}), contains("only one of"));
  CHECK_THAT(refusal_of(wells, {.by = "group", .baseline = "1"}), contains("needs --repeated"));
  CHECK_THAT(refusal_of(wells, {.by = "group", .repeated = "day"}), contains("cannot tell which rows are of one well"));
  CHECK_THAT(refusal_of(wells, {}), contains("--by"));
  CHECK_THAT(refusal_of(wells + "b,2,low\n", {.by = "group"}), contains(R"(wells.csv:6: "low" is text in the column)"));
  CHECK_THAT(refusal_of("group,plate,rate\na,1,1\nb,,2\n", {.by = "group"}), contains(":3: the cell under \"plate\""));
  CHECK_THAT(refusal_of("group,rate\n", {.by = "group"}), contains("has no wells"));
}

/// Two plates, of which one fires twice as fast. `doses` are written for 0, 0.1, 0.3, 1, 3 and 10 uM.
std::string dose_table(const std::vector<std::string>& doses) {
  return rows_under("plate,compound,dose,rate", 24, [&](int i) {
    const double dose = std::array{0.0, 0.1, 0.3, 1.0, 3.0, 10.0}.at(i / 2 % 6);
    const int plate = i / 12 + 1;
    return fmt::format("{},{},\"{}\",{}", plate, dose == 0 ? "DMSO" : "=TTX", doses[i / 2 % 6],
                       plate * (100 / (1 + dose) + i % 2 * 2 - 1));
  });
}

TEST_CASE("doses are scaled to each plate's vehicle, in whatever units they are written", "[study]") {
  const compare_options options{.by = "compound", .dose = "dose"};
  const comparison_result plain = compared(dose_table({"0", "0.1 uM", "0.3 uM", "1 uM", "3 uM", "10 uM"}), options);
  CHECK(cells_of(*plain.doses, {"group", "status", "unit", "n", "plates"}) == "'=TTX,ok,uM,20,2\n");
  CHECK(*number_in(plain.doses->at(0, "ec50")) == Approx(1).epsilon(1e-3));
  CHECK(cells_of(plain.comparisons, {"dose", "n_control"}) == "0.1,4\n0.3,4\n1,4\n3,4\n10,4\n");

  const comparison_result mixed =
      compared(dose_table({"", "100 nM", "0,3 uM", "1\u00b5M", "3e-03 mM", "10 uM"}), options);
  CHECK(to_csv(*mixed.doses) == to_csv(*plain.doses));
  CHECK_THAT(all_said(mixed), contains(R"(converted doses from "nM" to "uM")"));
  CHECK_THAT(refusal_of(dose_table({"0", "0.1 uM", "0.3 ug/ml", "1", "3", "10"}), options), contains(":6: this dose"));
  CHECK_THAT(refusal_of(dose_table({"0", "0.1 uM", "0.3", "1", "3", "10"}), options), contains("has no unit"));
  CHECK_THAT(refusal_of(dose_table({"0", "1,000", "3", "4", "5", "6"}), options), contains("not plainly a dose"));
  CHECK(cells_of(*compared(dose_table({"20", "1", "3", "4", "5", "6"}), options).doses, {"status"}) ==
        "no_vehicle\nno_vehicle\n");
}

TEST_CASE("the column of the doses' units is known by its cells too", "[study]") {
  const std::string wells = rows_under("compound,dose,Units,conc_unit", 6, [](int i) {
    return fmt::format("TTX,{},{},{}", i < 2 ? 0 : 30, 10 + i, i < 5 ? "uM" : "nM");
  });
  CHECK(cells_of(compared(wells, {.by = "compound", .dose = "dose", .measures = {"Units"}}).comparisons,
                 {"dose", "n"}) == "0.03,1\n30,3\n");
}

TEST_CASE("the error of a plate's vehicle is no response to the doses on it", "[study]") {
  // Each dose has a plate, with two vehicle wells that happen to lie low for the higher doses.
  random_source random(1);
  const std::string wells = rows_under("plate,compound,dose,rate", 6 * 32, [&](int i) {
    const int plate = i / 32;
    const double rate = i % 32 >= 2 ? 86 + 28 * random.fraction() : plate >= 3 ? 94 : 106;
    return fmt::format("{},TTX,{},{}", plate, i % 32 < 2 ? 0 : 1 << plate, rate);
  });
  CHECK(cells_of(*compared(wells, {.by = "compound", .dose = "dose"}).doses, {"status"}) == "flat\n");
}

TEST_CASE("a dose that leaves no value does not pass for one without effect", "[study]") {
  const std::string wells = rows_under("compound,dose,rate,burst_s", 12, [](int i) {
    return fmt::format("TTX,{},{},{}", i / 2, 5 + i % 2, i < 10 ? std::to_string(5 + i % 2) : "");
  });
  CHECK(cells_of(*compared(wells, {.by = "compound", .dose = "dose"}).doses, {"status", "undefined"}) ==
        "flat,0\nundefined_at_top,2\n");
}

TEST_CASE("the number of threads changes no byte of a comparison", "[study]") {
  const table wells = bench::dosed_wells(2, 4, 1, 1);
  const compare_options options{.by = "compound", .dose = "dose"};
  const comparison_result one = compare(wells, options, {.threads = 1});
  const comparison_result three = compare(wells, options, {.threads = 3});
  CHECK(to_csv(one.comparisons) + to_csv(*one.doses) == to_csv(three.comparisons) + to_csv(*three.doses));
  CHECK((one.html == three.html));
}

/// An Axion spike list of four wells, whose plate map has two as treated.
std::string mapped_plate(const std::string& serial) {
  return rows_under("Investigator,,Time (s),Electrode", 40,
                    [&](int i) {
                      return fmt::format("{},{},A{}_11", i == 0 ? "Plate Serial Number," + serial : ",", i,
                                         i % 7 % 4 + 1);
                    }) +
         "\nWell Information\nWell,A1,A2,A3,A4\nTreatment,control,control,TTX,TTX\n";
}

class mapped_batch : public scratch_folder {
 public:
  /// `serials` has one for each file, or none.
  void run(const std::vector<std::string>& names, const std::vector<std::string>& serials, const std::string& layout) {
    for (std::size_t i = 0; i < names.size(); ++i)
      write("in/" + names[i], mapped_plate(serials.empty() ? "" : serials[i]));
    study_options options;
    if (!layout.empty()) options.layout_file = write("layout.csv", layout);
    batch(std::vector{path("in")}, path("out"), options, {.device = device_choice::cpu}).run();
  }

  std::string counts(compare_options options) const {
    options.measures = {"spikes"};
    return cells_of(compare(path("out"), options).comparisons, {"group", "n", "plates", "status"});
  }
};

TEST_CASE("a batch knows its plates by their serial numbers, names or days", "[study]") {
  mapped_batch lab;
  SECTION("two plates") {
    lab.run({"a.csv", "b.csv"}, {}, "");
    CHECK(lab.counts({.by = "treatment"}) == "TTX,4,2,ok\n");
    CHECK(compare(lab.path("out/a"), {.by = "treatment"}).comparisons.at(0, "n") == table::cell(std::uint64_t{2}));
  }
  SECTION("one serial number") {
    lab.run({"a.csv", "b.csv"}, {"66-1", "66-1"}, "");
    lab.run({}, {}, "");  // which takes the plate maps from the records of the first run
    CHECK(lab.counts({.by = "treatment"}) == "TTX,2,1,same_well_twice\n");
    CHECK(lab.counts({.by = "treatment", .block = {"recording"}}) == "TTX,4,2,ok\n");
  }
  SECTION("names that differ in the day") {
    lab.run({"a_DIV7.csv", "a_DIV9.csv", "b_DIV7.csv", "b_DIV9.csv"}, {},
            "recording,day\na_DIV7,7\na_DIV9,9\nb_DIV7,7\nb_DIV9,9\n");
    CHECK(lab.counts({.repeated = "day"}) == "9,8,2,ok\n");
  }
  SECTION("one recording a day") {
    lab.run({"a.csv", "b.csv"}, {}, "recording,day\na,7\nb,9\n");
    CHECK(lab.counts({.repeated = "day"}) == "9,4,1,ok\n");
    CHECK(lab.counts({.by = "treatment"}) == "TTX,2,1,same_well_twice\n");
  }
  SECTION("several a day") {
    lab.run({"a.csv", "b.csv", "c.csv"}, {}, "recording,day\na,7\nb,9\nc,9\n");
    CHECK_THAT(message_of([&] { lab.counts({.repeated = "day"}); }), contains("give the layout a column plate"));
  }
}

TEST_CASE("a layout overrides a plate map, and is no measure", "[study]") {
  mapped_batch lab;
  lab.run({"a.csv", "b.csv"}, {}, "recording,well,Treatment,cells\na,A4,AP5,5\nb,A4,AP5,6\n");
  CHECK(lab.counts({.by = "treatment"}) == "AP5,2,2,ok\nTTX,2,2,ok\n");
  for (const char* input : {"out", "out/measures.csv"}) {
    const std::string measures = cells_of(compare(lab.path(input), {.by = "treatment"}).comparisons, {"measure"});
    CHECK_THAT(measures, contains("active_electrodes") && !contains("cells"));
  }
}

TEST_CASE("compare writes its files together, and over no input", "[study]") {
  const scratch_folder lab;
  const std::string wells = lab.write("wells.csv", dose_table({"0", "0.1", "0.3", "1", "3", "10"}));
  const outcome dosed = run_program({"compare", wells, "--by", "compound", "--dose", "dose", "-o", lab.path("out")});
  CHECK(dosed.status == 0);
  CHECK_THAT(read_file(lab.path("out/doses.csv")), contains("measure,group,ec50,low,high,slope,status"));
  const outcome plain = run_program({"compare", wells, "--by", "compound", "--format", "csv", "-o", lab.path("out")});
  CHECK(plain.out == read_file(lab.path("out/comparisons.csv")));
  CHECK_THAT(plain.out, contains("measure,group,control,n,n_control,difference,low,high,p,q,test"));
  CHECK(std::filesystem::exists(lab.path("out/doses.csv.stale")));

  const std::string input = lab.write("own/comparisons.csv", read_file(wells));
  CHECK(run_program({"compare", input, "--by", "compound", "-o", lab.path("own")}).status == 2);
  CHECK(read_file(input) == read_file(wells));
  CHECK(run_program({"compare", wells, "--by", "nothing", "-o", lab.path("none")}).status == 2);
  CHECK_FALSE(std::filesystem::exists(lab.path("none")));
}

TEST_CASE("cortex and hippocampus differ in synchrony at each age", "[study][shared]") {
  const table rows =
      compare(shared_path("studies/g2chvc/hvcfeatures.csv"), {.by = "region", .within = {"age"}, .measures = {"corr"}})
          .comparisons;
  REQUIRE(rows.rows.size() == 10);
  for (std::size_t row = 0; row < rows.rows.size(); ++row) {
    CHECK(number_in(rows.at(row, "q")).value_or(1) < 1e-3);
    CHECK(number_in(rows.at(row, "low")) > 0);
  }
}

TEST_CASE("from raw plates, synchrony and bursting rise with age, and poisons silence wells", "[study][shared]") {
  const scratch_folder lab;
  const auto run_in_lab = [&](const std::string& line) {
    const outcome done = run_shell("cd \"$1\" && " + line, {lab.path(), shared_path("studies")});
    REQUIRE(done.status == 0);
  };
  lab.write("days.csv", rows_under("recording,day", 3, [](int i) {
              return fmt::format("ON_20130807_MW1007-75_DIV{0:02}_001,{0}", std::array{5, 7, 12}.at(i));
            }));
  run_in_lab(R"(spikemine analyze "$2"/epa-development/*.h5 --layout days.csv --only measures --device cpu -o days)");
  const table days = compare(lab.path("days"), {.repeated = "day", .measures = {"sttc", "bursts_per_min"}}).comparisons;
  CHECK(cells_of(days, {"group", "n"}) == "7,48\n12,48\n7,48\n12,48\n");
  for (std::size_t row = 0; row < days.rows.size(); ++row) CHECK(number_in(days.at(row, "low")) > 0);

  run_in_lab(R"(spikemine analyze "$2"/epa-dose/*.h5 --only measures --device cpu -o doses)");
  const table doses =
      *compare(lab.path("doses"), {.by = "treatment", .dose = "dose", .measures = {"active_electrodes"}}).doses;
  CHECK_THAT(cells_of(doses, {"group", "status", "unit"}),
             contains("Acetaminophen,flat") && contains("Loperamide,ok,uM"));
}

TEST_CASE("the shifted rows of a published table are refused, whichever measure is asked for", "[study][shared]") {
  const std::string path = shared_path("studies/epa-dose/ont_data_summary_AEfilt.csv");
  compare_options options{.by = "trt", .within = {"DIV"}, .block = {"date"}, .dose = "dose", .measures = {"nAE"}};
  CHECK_THAT(message_of([&] { compare(path, options); }), contains(":170: ") && contains("137 more rows"));
  options.where = {"date!=20140212", "DIV=12"};
  CHECK_THAT(cells_of(*compare(path, options).doses, {"group", "status"}),
             contains("Acetaminophen,flat") && contains("Mevastatin,ok"));
}

}  // namespace
}  // namespace spikemine::test
