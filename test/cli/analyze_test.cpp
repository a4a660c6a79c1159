#include <nlohmann/json.hpp>

#include "cli/mpi/gpu_share.hpp"
#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// A folder with in/a.csv, in/week2/a.csv, in/plate.csv, in/empty.csv and in/README.txt. Results go to out.
class experiment : public scratch_folder {
 public:
  experiment() {
    std::string plate = "time_s,channel,well\n0.5001,x,B1\n";
    for (int i = 1; i <= 200; ++i) {
      const std::string start = std::to_string(i * i % 977) + "." + std::to_string(10 + i % 90);
      plate.append(start).append("1,=a,A1\n").append(start).append("5,<b>&,A1\n");
    }
    std::filesystem::create_directories(path("in/week2"));
    write("in/plate.csv", plate);
    write("in/empty.csv", "time_s,channel\n");
    write("in/README.txt", "notes");
    REQUIRE(run("spikemine generate culture --channels 20 --duration 60 -o in/a.csv && "
                "spikemine generate culture --channels 20 --duration 60 --seed 2 -o in/week2/a.csv && "
                "rm -f in/*planted* in/*/*planted*")
                .status == 0);
  }

  outcome run(const std::string& line) const { return run_shell("cd \"$1\"; " + line, {path()}); }
  std::string text(const std::string& name) const { return read_file(path(name)); }
  std::string tables_in(const std::string& folder) const {
    return run("cd " + folder + " && tail -n+1 summary.csv */*.csv */*.graphml").out;
  }
};

}  // namespace

TEST_CASE("analyze writes its files, in which labels stay text", "[cli]") {
  const experiment lab;
  const outcome result = lab.run("spikemine analyze in/plate.csv -o out --controls 1");
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, contains("1 significant sequence") && contains("=a (3.5,4.5] <b>&") && contains("1 control"));
  CHECK(lab.text("out/sequences.csv").starts_with("well,episode,size,count,effect,log10_p,delays_ms,doubt\nA1,\"'=a "));
  CHECK(lab.text("out/links.csv")
            .starts_with("well,source,target,kind,delay_ms,effect,log10_p,observed,expected,posterior,strength,"
                         "strength_low,strength_high,doubt\nA1,'=a,<b>&,excitatory,4,"));
  CHECK_THAT(lab.text("out/network.graphml"), contains(R"(<edge source="=a" target="&#60;b&#62;&#38;">)"));
  const auto record = nlohmann::json::parse(lab.text("out/run.json"));
  CHECK(record["format_version"] == 1);
  CHECK(record["run"]["options"]["controls"] == "1");
  CHECK(record["input"]["sha256"] == lab.run("sha256sum in/plate.csv").out.substr(0, 64));
  const auto alone =
      nlohmann::json::parse(lab.run("spikemine analyze in/plate.csv --well B1 -o out --format json").out);
  CHECK(alone["wells"][0]["duration_s"] == record["wells"][1]["duration_s"]);
  CHECK_THAT(lab.run("spikemine analyze - -o out <in/empty.csv").out, contains("No significant sequences or links"));
}

TEST_CASE("excluded times are read as people write them", "[cli]") {
  const experiment lab;
  const auto spikes_left = [&](const std::string& table) {
    lab.write("times", table);
    const outcome result = lab.run("spikemine analyze in/a.csv -o out --exclude-times times --format json");
    REQUIRE(result.status == 0);
    return nlohmann::json::parse(result.out)["wells"][0]["spikes"].get<int>();
  };
  const int expected = spikes_left("1.5,20\n30,40\n");
  CHECK(expected < spikes_left("1.5,20\n"));
  CHECK(spikes_left("\xef\xbb\xbfStart (s);End (s)\r\n30;40\r\n\r\n1,5;20\r\n") == expected);
  CHECK(spikes_left("name\tonset_ms\tduration_ms\np\t1500\t18500\nq\t30000\t10000\n") == expected);
  CHECK(spikes_left("1500ms 20s\n30 40\n35 38\n") == expected);
}

TEST_CASE("analyze names what is wrong, and writes nothing", "[cli]") {
  const experiment lab;
  lab.write("backwards", "2,1\n");
  lab.write("stranger", "recording,group\nb.csv,x\n");
  lab.write("clash", "recording,links\nplate,x\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"in/a.csv", "--output is missing"},
      {"in/a.csv -o in/a.csv", "give -o a folder"},
      {"missing.csv -o out", "missing.csv"},
      {"in/a.csv -o out --alpha 1", "between 0 and 1"},
      {"in/a.csv -o out --min-delay 0", "at least 0.01 ms"},
      {"in/a.csv -o out --min-delay 30", "--max-delay is 25 ms"},
      {"in/a.csv -o out --exclude-times backwards", "backwards:1: this interval ends before"},
      {"in -o out --layout stranger", "stranger:2: \"b.csv\" is none of the recordings"},
      {"in -o out --layout clash", "already has a column"}};
  for (const auto& [arguments, reason] : cases) {
    const outcome result = lab.run("spikemine analyze " + arguments);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, contains(reason));
    CHECK(!std::filesystem::exists(lab.path("out")));
  }
}

TEST_CASE("a batch has a row for every well, and goes on past a bad recording", "[cli]") {
  const experiment lab;
  lab.write("in/bad.h5", "\x89HDF\r\n\x1a\n cut short");
  lab.write("layout.csv", "Recording;Well;group\nplate;A01;=drug\nweek2/a.csv;;control\nbad;C3;lost\n");
  const outcome result = lab.run("spikemine analyze in -o out --layout layout.csv");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, contains("1 recording could not be analysed") && contains("cannot be compared"));
  CHECK(lab.run("cut -d, -f1-3 out/summary.csv").out ==
        "recording,well,status\na.csv,,ok\nbad.h5,,error\nempty.csv,,empty\nplate.csv,A1,ok\nplate.csv,B1,ok\n"
        "week2/a.csv,,ok\n");
  CHECK_THAT(lab.text("out/summary.csv"),
             contains(",400,2,") && contains(",1,1,0.5,,'=drug\n") && contains(",control\n"));
  CHECK(lab.text("out/a/links.csv") != lab.text("out/week2_a/links.csv"));

  lab.write("layout.csv", "recording,well,group\nplate.csv,C1,drug\n");
  CHECK_THAT(lab.run("spikemine analyze in -o out --layout layout.csv").err, contains("has no well \"C1\""));
}

TEST_CASE("a rerun does only what is unfinished or has changed", "[cli]") {
  const experiment lab;
  REQUIRE(lab.run("spikemine analyze in/week2/a.csv -o in/week2 && spikemine analyze in -o in/out").status == 0);
  const std::string whole = lab.tables_in("in/out");
  CHECK_THAT(lab.run("spikemine analyze in -o in/out --threads 1").err, contains("4 recordings (4 skipped"));
  CHECK(lab.tables_in("in/out") == whole);
  CHECK_THAT(lab.run("rm in/out/{summary.csv,a/run.json,plate/links.csv}; touch in/out/a/.spikemine-99999999-0.part; "
                     "truncate -s 99 in/out/empty/run.json; spikemine analyze in -o in/out")
                 .err,
             contains("(1 skipped"));
  CHECK(lab.tables_in("in/out") == whole);
  CHECK(lab.run("find in -name '*.part'").out.empty());
  CHECK_THAT(lab.run("echo 7.5,x,B1 >>in/plate.csv; spikemine analyze in -o in/out").err, contains("(3 skipped"));
  CHECK_THAT(lab.run("spikemine analyze in -o in/out --alpha 0.01").err, !contains("skipped"));
}

TEST_CASE("--only writes the files of its steps, and leaves none of an earlier run", "[cli]") {
  const experiment lab;
  REQUIRE(lab.run("spikemine analyze in -o out").status == 0);
  CHECK_THAT(lab.run("spikemine analyze in -o out --only links").err, !contains("skipped"));
  CHECK(lab.run("ls out/a out/*.csv | xargs").out ==
        "out/summary.csv out/a: artefacts.csv controls.csv excluded.csv links.csv network.graphml report.html "
        "run.json wiring.csv\n");
  CHECK_THAT(lab.text("out/summary.csv"), contains(",,1,0.5,\n"));
  CHECK_THAT(lab.run("spikemine analyze in -o out --only links").err, contains("(4 skipped"));
  const outcome measured = lab.run("spikemine analyze in/a.csv -o out/a --only measures --format csv");
  CHECK(measured.out == lab.text("out/a/measures.csv"));
  CHECK(!std::filesystem::exists(lab.path("out/a/links.csv")));
}

TEST_CASE("a layout's column keeps its name, though a measure has it too", "[cli]") {
  const experiment lab;
  lab.write("layout.csv", "recording,well,active_electrodes\nplate,A1,mine\n");
  const outcome result = lab.run("spikemine analyze in/plate.csv -o out --layout layout.csv --format json");
  REQUIRE(result.status == 0);
  const auto whole = nlohmann::json::parse(result.out);
  CHECK(whole["summary"][0]["active_electrodes"] == "mine");
  CHECK(whole["measures"][0]["active_electrodes"] == "mine");
  CHECK(whole["measures"][0]["active_electrodes_measured"] == 2);
  CHECK(lab.text("out/measures.csv").starts_with("recording,well,active_electrodes_measured,"));
}

TEST_CASE("analyze recovers the synapses of a simulated SN P network", "[cli]") {
  // R, S and T fire at random. A neuron passes a spike on or loses it, at random too.
  const experiment lab;
  const outcome result = lab.run(R"(cat > net.pli <<'END'
    @mu = R, S, T, A, B, C, D; @ms(R) = a; @ms(S) = a; @ms(T) = a;
    @marcs = (R,R), (S,S), (T,T), (R,A), (A,B), (R,C), (S,C), (S,D);
    [a --> a]'R :: d : 50<=d<=150; [a --> a]'S :: d : 50<=d<=150; [a --> a]'T :: d : 50<=d<=150;
    [a --> a]'A :: 2; [a --> a]'B :: 4; [a --> a]'C :: 11; [a --> a]'D;
    [a --> #]'A; [a --> #]'B; [a --> #]'C; [a --> #]'D; [a*2 --> #]'C;
END
    spikemine snp run net.pli --steps 60000 --spikes net.csv >/dev/null &&
    spikemine analyze net.csv --link-method window -o out >/dev/null &&
    tail -n+2 out/links.csv | cut -d, -f2-5 | sort)");
  CHECK(result.out == "A,B,excitatory,5\nR,A,excitatory,3\nR,C,excitatory,12\nS,C,excitatory,12\nS,D,excitatory,1\n");
}

TEST_CASE("the ranks on a node take its GPUs in turn", "[cli]") {
  CHECK(cli::gpu_for_rank(nullptr, 4, 5) == "1");
  CHECK(cli::gpu_for_rank("2,GPU-ab", 4, 3) == "GPU-ab");
  CHECK(cli::gpu_for_rank("", 4, 3).empty());
}

TEST_CASE("a rank that is bound to one core of several says so", "[mpi]") {
  const experiment lab;
  const auto warns_with = [&](const std::string& launch) {
    const outcome run = lab.run("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 120 mpirun -n 1 " +
                                launch + " spikemine-mpi analyze in -o out --only measures");
    REQUIRE(run.status == 0);
    return run.err.find("pass it --bind-to none") != std::string::npos;
  };
  CHECK_FALSE(warns_with("--bind-to none"));
  // The first core that the launcher may use, as its own binding would choose.
  const std::string first_core = R"($(sed -En 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status))";
  CHECK(warns_with("--bind-to none taskset -c " + first_core) == (lab.run("nproc").out != "1\n"));
}

TEST_CASE("three ranks give the files of one process, also after one was killed", "[mpi]") {
  const experiment lab;
  const std::string ranks =
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 120 "
      "mpirun --oversubscribe --mca btl self,vader -n 3 ";
  lab.write("in/bad.csv", "time_s,channel\n0.1,a\nsoon,b\n");
  CHECK(lab.run("spikemine analyze in -o one --controls 20").status == 2);
  CHECK(lab.run(ranks + "spikemine-mpi analyze in -o three --controls 20").status == 2);
  CHECK(lab.tables_in("three") == lab.tables_in("one"));

  // Each rank's shell kills it as soon as any recording is finished.
  lab.run(ranks + R"(bash -c 'spikemine-mpi analyze in -o broken --controls 20 &
                             until ls broken/*/run.json || ((SECONDS > 100)); do sleep 0.01; done; kill -9 $!; wait $!')");
  const outcome finished = lab.run("stat -c '%n %i %y' broken/*/run.json");
  REQUIRE(finished.status == 0);
  CHECK(lab.run(ranks + "spikemine-mpi analyze in -o broken --controls 20").status == 2);
  CHECK(lab.tables_in("broken") == lab.tables_in("one"));
  lab.write("finished", finished.out);
  CHECK(lab.run("cut -d' ' -f1 finished | xargs stat -c '%n %i %y'").out == finished.out);
}

}  // namespace spikemine::test
