#include <fmt/core.h>

#include "core/random.hpp"
#include "core/time_text.hpp"
#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string wide;
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

/// Enough rows for several blocks on each thread.
std::string long_text() {
  std::string text;
  for (int row = 0; row < 60'000; ++row)
    text += fmt::format("{}.{:03},\"ch\n{}\"\r\n", row / 1000, row % 1000, row % 7);
  return text;
}

TEST_CASE("text as people save it reads as the clean file does", "[datasets]") {
  const std::string clean = "time,channel\n0.5,06\n1.25,6\n1200.75,06\n";
  const std::string text = GENERATE_COPY(values<std::string>({
      clean,
      "\xef\xbb\xbf" + clean,
      "\xff\xfe" + as_utf16(clean, false),
      "\xfe\xff" + as_utf16(clean, true),
      as_utf16(clean, false),
      replaced(clean, "\n", "\r"),
      replaced(clean, "\n", "\r\n") + "\x1a",
      replaced(clean, "\n", "\n\n,\n"),
      replaced(clean, ",", "\t"),
      replaced(clean, ",", "|"),
      replaced(clean, ",", " , "),
      replaced(clean, ",", ",\t"),
      replaced(clean, ",", "   "),
      "sep=;\n" + replaced(replaced(clean, ",", ";"), ".", ","),
      "Culture 12 of plate 3\nSample rate,25000\n\n" + clean,
      "# made on 2.5.2020\n" + clean + "% the end",
      "0.5 06\n1.25\t6\n  1200.75 06",
      "0,5 06\n1,25 6\n1200,75 06\n",
      "Recording of the third day\n06,0.5\n6,1.25\n06,1200.75\n",
      "06,1200.75\n6,1.25\n06,0.5\n",
      "\"time\",\"channel\"\n\"0,5\",\"06\"\n\"1,25\",\"6\"\n\"1.200,75\",\"06\"\n",
      "time;channel\n0.5;06\n1.25;6\n1,200.75;06\n",
      "time,channel\n5e-1,06\n+1.25E0,6\n1.20075e+03,06\n",
      "ELECTRODE,Amplitude (mV),Time (ms),note\n06,0.1,500\n6,0.2,1250,\"a,\nb\"\n06,0.3,1200750,\n",
      "Time [\xb5s]\tUnit\n500000\t06\n1250000\t6\n1200750000\t06\n",
      "Spike time (ms)  Channel\n500 06\n1250 6\n1200750 06\n",
      "t,neuron_id\n[ms],[-]\n500,06\n1250,6\n1200750,06\n",
      "# time_ms channel\n500 06\n1250 6\n1200750 06\n",
      ",spikeTime,cluster\n0,0.5,06\n1,1.25,6\n2,1200.75,06\n",
      "\"time\" \"channel\"\n\"1\" 0.5 \"06\"\n\"2\" 1.25 \"6\"\n\"3\" 1200.75 \"06\"\n",
      "wann,wo\n0.5,06\n1.25,6\n1200.75,06\n",
      gzipped(clean),
      gzipped(clean.substr(0, 17)) + gzipped(clean.substr(17)),
      bzipped(clean.substr(0, 17)) + bzipped(clean.substr(17)),
  }));
  CAPTURE(text);
  const opened file = open_bytes(text);
  CHECK(file.format == "delimited");
  CHECK(file.listing() == "06@0.5 6@1.25 06@1200.75");
}

TEST_CASE("a row that cannot be read is refused by its line", "[datasets]") {
  const auto [text, message] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"0.5 1\nabc 2\n0.7 1\n", "spikes:2: the time \"abc\" is not a number"},
      {"0.x 2\n0.5 1\n0.7 1\n", "spikes:1: the time \"0.x\" is not a number"},
      {"time,channel\r\n0.5,A\r\n\r\nNaN,B\r\n", "spikes:4: the time \"NaN\""},
      {"time,channel\n#DIV/0!,A\n0.5,B\n", "spikes:2: the time \"#DIV/0!\""},
      {"time,channel\n0.5,A\n0.6\n", "spikes:3: the channel is missing"},
      {"time,channel\n0.5,A\n,B\n", "spikes:3: the time is missing"},
      {"channel,time\nA,0.5\nB,0.7\nTotal,1.2\n", "spikes:4: \"Total\" sums up"},
      {"time,channel\n0,5,12\n0,7,13\n", "spikes:2: this row has 3 cells where 2"},
      {"time;channel\n0,5;A\n0,25;A\n1.234;B\n", "spikes:4: the time \"1.234\" is ambiguous"},
      {"0.5,0.7,1\n0.6,0.8,2\n0.9,1.1,1\n", "cannot tell which of \"0.5\", \"0.7\", \"1\" is the time"},
      {"0.5,3,7\n0.6,3,2\n0.9,1,1\n", "is the channel; give the columns in order"},
      {"Time (min),channel\n0.5,A\n", "is not s, ms, us or ns"},
      {"time,channel\n0.5,A\ntime,channel\n0.1,A\n", "spikes:3: the time \"time\""},
      {"dear reader\nthis is a letter\n", "no row with a time"},
      {std::string("\0\1\2\3", 4), "neither text"},
      {zipped({{"xl/workbook.xml", "<workbook/>"}}), "Save As > CSV"},
  }));
  CHECK_THAT(refusal(text), contains(message));
}

TEST_CASE("columns can be given in order, by name or by number", "[datasets]") {
  const std::string text = "on,off,site,plate\n0.5,0.7,1,A\n0.6,0.8,2,B\n";
  CHECK(open_bytes(text, {.columns = {"-", "time", "channel", "well"}}).labels() == "A/1 B/2");
  CHECK(open_bytes(text, {.columns = {"time=OFF", "channel=4"}}).listing() == "A@0.7 B@0.8");
  CHECK_THAT(refusal(text, {.columns = {"time=when"}}), contains("no column is called \"when\"; there are \"on\""));
  CHECK_THAT(refusal(text, {.columns = {"time", "time"}}), contains("already taken"));
  CHECK_THAT(refusal(text, {.variables = {"x"}}), contains("--variable is for"));
}

TEST_CASE("whole-number times need a unit", "[datasets]") {
  const std::string text = "3000,1\n4500,2\n6000,1\n";
  CHECK_THAT(refusal(text), contains("whole numbers") && contains("--sample-rate"));
  CHECK_THAT(refusal("sample,channel\n30,A\n"), contains("pass --sample-rate HZ"));
  CHECK_THAT(refusal("time,channel\n4300000000,A\n"), contains("--sample-rate"));
  CHECK(open_bytes(text, {.time_unit = millisecond}).listing() == "1@3 2@4.5 1@6");
  CHECK(open_bytes(text, {.sample_rate = 30000}).listing() == "1@0.1 2@0.15 1@0.2");
  CHECK(open_bytes("time_s,channel\n3,A\n").time_unit_from == "file");
  CHECK_THAT(refusal(text, {.time_unit = second, .sample_rate = 1}), contains("pass only one"));
  CHECK_THAT(refusal(text, {.sample_rate = 0}), contains("--sample-rate is 0"));
}

TEST_CASE("what is doubtful is read with a warning", "[datasets]") {
  CHECK(open_bytes("0.5,A\n0.7,B\n").warnings.empty());
  CHECK(open_bytes("0.5,A\n0.7,B\n").time_unit_from == "assumed");
  CHECK_THAT(open_bytes("120.5,A\n30000.2,A\n59000.1,A\n").warnings, contains("implausible"));
  CHECK_THAT(open_bytes("time_s,channel\n0.5,A\n", {.time_unit = millisecond}).warnings,
             contains("gives its times in s"));
  CHECK_THAT(open_bytes("channel,electrode,time\n1,2,0.5\n").warnings, contains("not from \"electrode\""));
  CHECK_THAT(open_bytes("channel,time\nA,0.5\n#1,0.7\n").warnings, contains("line 3 is left out as a comment"));
  CHECK_THAT(open_bytes("time_s,channel\n0.5,A1_11\n0.7,B1_11\n").warnings, contains("several wells"));
  CHECK(open_bytes("time,electrode\n0.5,A1_11\n0.7,B1_11\n").labels() == "A1/A1_11 B1/B1_11");
}

TEST_CASE("an empty recording opens", "[datasets]") {
  const opened file = open_bytes(GENERATE("", "\n", "time,channel\n", "# nothing fired\n"));
  CHECK(file.spikes == recording());
  CHECK_THAT(file.warnings, contains("no spikes"));
}

TEST_CASE("a silent channel may be called like a time unit or a header", "[datasets]") {
  CHECK(open_bytes("time_s,channel,not_spike\n,ms,channel\n").labels() == "ms");
  CHECK(open_bytes("time_s,channel,not_spike\n,\"time;unit\",channel\n").labels() == "time;unit");
}

TEST_CASE("rows may be out of order, negative and repeated", "[datasets]") {
  CHECK(open_bytes("2.5,B\n-0.5,A\n2.5,A\n1.5,B\n1.5,B\n").listing() == "A@-0.5 B@1.5 B@1.5 A@2.5 B@2.5");
}

TEST_CASE("a long text gives the same spikes and the same first fault on any number of threads", "[datasets]") {
  const scratch_folder folder;
  const std::string text = long_text();
  const unsigned threads = GENERATE(1, 3);
  const recording spikes = open_path(folder.write("good", text), {}, threads).spikes;
  REQUIRE(spikes.size() == 60'000);
  CHECK(spikes.channels().size() == 7);
  CHECK(spikes.times().back() == 59'999 * millisecond);
  const std::string bad = folder.write("bad", replaced(replaced(text, "\n30.000,", "\nx,"), "\n45.000,", "\ny,"));
  CHECK_THAT(message_of([&] { open_path(bad, {}, threads); }), contains("bad:60001: the time \"x\""));
}

TEST_CASE("a compressed file that is cut short or damaged is refused", "[datasets]") {
  std::string text;
  random_source random(1);
  for (int row = 0; row < 300; ++row)
    text += fmt::format("{},{}\n", format_time(random.below(100 * second), second), row % 9);
  for (const std::string& packed : {gzipped(text), bzipped(text)}) {
    for (const std::size_t kept : {std::size_t{4}, packed.size() / 2, packed.size() - 1}) {
      CHECK_THAT(refusal(packed.substr(0, kept)), contains("was cut short"));
    }
    std::string damaged = packed;
    damaged[packed.size() / 2] ^= 0x10;
    CHECK_THAT(refusal(damaged), contains("copy or download it again"));
  }
}

TEST_CASE("a file that unpacks without end is refused", "[datasets]") {
  const std::string member = gzipped("# " + std::string(1 << 20, 'x') + "\n");
  std::string bomb = gzipped("0.5,A\n");
  for (int i = 0; i < 100; ++i) bomb += member;
  CHECK_THAT(refusal<limit_error>(bomb), contains("past the limit of 200 times"));
}

}  // namespace
}  // namespace spikemine::test
