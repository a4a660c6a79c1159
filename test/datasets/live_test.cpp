#include <fmt/core.h>

#include <array>
#include <fstream>
#include <thread>

#include <spikemine/read.hpp>

#include "core/random.hpp"
#include "core/time_text.hpp"
#include "datasets/live/live_rows.hpp"
#include "datasets/live/replay.hpp"
#include "datasets/live/spike_log.hpp"
#include "datasets/live/zeromq.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using namespace datasets;

/// All that a live source has given.
struct live_harvest {
  warning_sink sink() {
    return [this](std::string_view message) { warnings.append(message).push_back('\n'); };
  }

  /// Reads until `is_done`, or fails after a long time.
  void read(live_source& source, const std::function<bool()>& is_done) {
    for (const stopwatch watch; !is_done();) {
      if (watch.seconds() > 30) FAIL("still waiting, after: " << warnings);
      source.next(last = {});
      all.new_channels.insert(all.new_channels.end(), last.new_channels.begin(), last.new_channels.end());
      all.times.insert(all.times.end(), last.times.begin(), last.times.end());
      all.ids.insert(all.ids.end(), last.ids.begin(), last.ids.end());
      all.after_break |= last.after_break;
    }
  }

  void read_spikes(live_source& source, std::size_t total) {
    read(source, [&] { return all.times.size() >= total; });
  }

  void read_warning(live_source& source, const std::string& part) {
    read(source, [&] { return warnings.find(part) != std::string::npos; });
  }

  recording spikes() const { return {all.new_channels, all.times, all.ids}; }

  live_batch all;
  live_batch last;
  std::string warnings;
};

live_harvest parse_in_pieces(std::string_view text, std::size_t longest_piece, const read_options& options = {}) {
  live_harvest got;
  const warning_sink warn = got.sink();
  live_channels channels;
  complaints bad_rows("bad row", warn);
  live_rows rows("pipe", options, channels, bad_rows, warn);
  for (random_source random(longest_piece); !text.empty();) {
    const std::string_view piece = text.substr(0, 1 + random.below(longest_piece));
    rows.add(piece, false, got.all);
    text.remove_prefix(piece.size());
  }
  rows.add({}, true, got.all);
  bad_rows.flush();
  return got;
}

/// Stands for the Event Broadcaster, on loopback. Its socket is a publisher that also hears of subscriptions.
class broadcaster {
 public:
  explicit broadcaster(const std::string& address = "tcp://127.0.0.1:*") {
    const int linger_ms = 1000;
    const int yes = 1;
    zmq_.setsockopt(socket_.get(), ZMQ_LINGER, &linger_ms, sizeof(linger_ms));
    zmq_.setsockopt(socket_.get(), ZMQ_XPUB_VERBOSE, &yes, sizeof(yes));
    REQUIRE(zmq_.bind(socket_.get(), address.c_str()) == 0);
  }

  std::string address() const {
    std::array<char, 64> text{};
    std::size_t size = text.size();
    zmq_.getsockopt(socket_.get(), ZMQ_LAST_ENDPOINT, text.data(), &size);
    return text.data();
  }

  bool has_new_subscriber() {
    char subscribes = 0;
    return zmq_.recv(socket_.get(), &subscribes, 1, ZMQ_DONTWAIT) > 0 && subscribes == 1;
  }

  void send(std::uint16_t type, const std::string& body) {
    zmq_.send(socket_.get(), &type, sizeof(type), ZMQ_SNDMORE);
    zmq_.send(socket_.get(), body.data(), body.size(), 0);
  }

  void spike(std::int64_t sample, const std::string& electrode, int unit = 0, const std::string& stream = "probe") {
    send(1, fmt::format(R"({{"event_type": "spike", "stream": "{}", "source_node": 104, "electrode": "{}", )"
                        R"("num_channels": 1, "sample_rate": 30000.0, "sample_number": {}, "sorted_id": {}, )"
                        R"("amp1": 61.5}})",
                        stream, electrode, sample, unit));
  }

 private:
  const zeromq& zmq_ = zeromq::library();
  std::unique_ptr<void, int (*)(void*)> context_{zmq_.ctx_new(), zmq_.ctx_term};
  std::unique_ptr<void, int (*)(void*)> socket_{zmq_.socket(context_.get(), ZMQ_XPUB), zmq_.close};
};

}  // namespace

TEST_CASE("a table gives the spikes of its file, in whatever pieces it comes", "[datasets][watch]") {
  const std::string text = GENERATE(
      "time_s,channel\n0.5,A\n0.25,\"B,1\"\n1,</script>\n2,'=1+1", "0.5 7\n0.75 8\n# a note\n\n1.5 7\n",
      "A\t0.5\nB\t0.75\n", "3,0.5\n4,0.75\n3,1\n", "\xef\xbb\xbfTime (ms);Electrode\r\n1,5;A1_11\r\n2,5;B2_12\r\n",
      "Time (ms);Electrode\n1;A\n2;B\n2,5;A\n", "Recording 3\nchannel,well,time\nx,W1,0.5\nx,W2,0.75\n",
      "# times in ms\nt,cell,amplitude\n10,\xb5,-3.5\n20,b,-4\n", "channel,unit,time\n1,1,0.5\n1,2,0.75\n");
  const std::size_t longest_piece = GENERATE(1, 7, 1000);
  CAPTURE(text, longest_piece);
  const scratch_folder folder;
  const live_harvest got = parse_in_pieces(text, longest_piece);
  CHECK(got.spikes() == read_recording(folder.write("table.csv", text)).spikes);
  CHECK(got.warnings.empty());
}

TEST_CASE("a bad row costs only itself", "[datasets][watch]") {
  const auto [row, complaint] = GENERATE(
      Catch::Generators::table<std::string, std::string>({{"soon,C", "\"soon\" is not a number"},
                                                          {"\"0.6,C", "is not a number"},
                                                          {"0.6,", "the channel is missing"},
                                                          {"1e30,C", "1e30"},
                                                          {std::string("0.6,\0", 5), "control characters"},
                                                          {"0.6," + std::string(257, 'x'), "limit of 256 bytes"},
                                                          {std::string(longest_live_input + 1, '7'), "limit of 64"}}));
  const std::size_t longest_piece = GENERATE(9, 1 << 20);
  CAPTURE(complaint, longest_piece);
  const live_harvest got = parse_in_pieces("time_s,channel\n0.5,A\n" + row + "\n0.75,\"B\"\nend\n", longest_piece);
  CHECK(got.spikes() == recording({{"A"}, {"B"}}, {500 * millisecond, 750 * millisecond}, {0, 1}));
  CHECK_THAT(got.warnings,
             contains("pipe:3: ") && contains(complaint) && contains("pipe:5: ") && contains("2 bad rows"));
}

TEST_CASE("a bad first row and a long silence do not end a stream", "[datasets][watch]") {
  const scratch_folder folder;
  const std::string path = folder.write("live.csv", "time_s,channel\n,3\n");
  live_harvest got;
  const auto source = follow_table(path, {}, got.sink());
  got.read(*source, [watch = stopwatch()] { return watch.seconds() > 5.2; });
  std::ofstream(path, std::ios::app) << "0.5,3\n";
  got.read_spikes(*source, 1);
  CHECK_THAT(got.warnings, contains("live.csv:2: the time is missing"));
}

TEST_CASE("a stream that is no table of spikes is refused, and one with no unit is doubted", "[datasets][watch]") {
  CHECK_THAT(message_of([] { parse_in_pieces("\x1f\x8b\x08\x01 packed", 100); }), contains("--replay"));
  CHECK_THAT(message_of([] { parse_in_pieces("a,b\n1,2\n", 100); }), contains("--columns"));
  CHECK_THAT(parse_in_pieces("time,channel\n30,A\n", 100).warnings, contains("whole numbers"));
  CHECK(parse_in_pieces("time,channel\n30,A\n", 100, {.sample_rate = 30'000}).all.times == std::vector{millisecond});
}

TEST_CASE("a record has no row across two pages, and is never overwritten", "[datasets][watch]") {
  const scratch_folder folder;
  const std::string path = folder.path("record.csv");
  {
    const spike_log unused(path);
  }
  CHECK(read_recording(path).spikes.size() == 0);
  spike_log log(path);
  CHECK_THAT(message_of([&] { spike_log{path}; }), contains("will not be overwritten"));
  random_source random(1);
  live_batch all;
  for (int i = 0; i < 5000; ++i) {
    if (i % 400 == 0) log.add_channel(all.new_channels.emplace_back(channel{"=a,\"" + std::string(i / 20, 'x')}));
    all.times.push_back(random.between(-100, 100'000) * (i % 2 == 0 ? second : 1001));
    all.ids.push_back(random.below(all.new_channels.size()));
    log.write({&all.times.back(), 1}, {&all.ids.back(), 1});
  }
  CHECK(read_recording(path).spikes == recording(all.new_channels, all.times, all.ids));
  const std::string text = read_file(path);
  for (std::size_t end = 4096; end < text.size(); end += 4096) REQUIRE(text[end - 1] == '\n');
  CHECK_THAT(message_of([&] { spike_log{folder.write("notes.csv", "mine")}; }), contains("will not be overwritten"));
}

TEST_CASE("a file is followed as it grows, and read again when it is replaced", "[datasets][watch]") {
  const scratch_folder folder;
  const std::string path = folder.write("live.csv", "time_s,channel\n0.5,A\n9.5,1");
  live_harvest got;
  const auto source = follow_table(path, {}, got.sink());
  got.read_spikes(*source, 1);
  std::ofstream(path, std::ios::app) << "2\n";
  got.read_spikes(*source, 2);
  CHECK(got.all.new_channels.back().label == "12");
  CHECK_FALSE(got.last.is_live);
  got.read(*source, [&] { return got.last.is_live; });
  std::filesystem::rename(folder.write("new.csv", "channel,time_ms\nA,1\n"), path);
  got.read_spikes(*source, 3);
  CHECK(got.all.times.back() == millisecond);
  CHECK(got.all.after_break);
  CHECK_THAT(got.warnings, contains("was replaced"));
}

TEST_CASE("rows that a file gains during its backlog are live if they came in real time", "[datasets][watch]") {
  const tick gained = GENERATE(200 * millisecond, 1000 * second);
  const auto rows_within = [](tick from, tick to) {
    std::string rows;
    for (tick time = from; time < to; time += 50 * millisecond) rows += fmt::format("{:.2f},A\n", in_seconds(time));
    return rows;
  };
  const scratch_folder folder;
  const std::string path = folder.write("live.csv", "time_s,channel\n" + rows_within(0, 100 * second));
  live_harvest got;
  const auto source = follow_table(path, {}, got.sink());
  got.read_spikes(*source, 2000);
  CHECK_FALSE(got.last.is_live);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // as a reader that waits for the mining
  std::ofstream(path, std::ios::app) << rows_within(100 * second, 100 * second + gained);
  got.read_spikes(*source, 2001);
  CHECK(got.last.is_live == (gained < second));
}

TEST_CASE("only a clean table in order is replayed from the disk", "[datasets][watch]") {
  const scratch_folder folder;
  const auto is_streamed = [&](const std::string& text) {
    return channels_if_streamable(folder.write("a.csv", text), {}, 50 * millisecond, {}).has_value();
  };
  CHECK(is_streamed("time_s,channel\n1,A\n0.95,B\n"));
  CHECK_FALSE(is_streamed("time_s,channel\n1,A\n0.94,B\n"));
  CHECK_FALSE(is_streamed("time_s,channel\n1,A\nbad,B\n"));
  CHECK_FALSE(is_streamed("t,electrode\n1.5,A\n"));
}

TEST_CASE("Open Ephys is heard through a restart, and past bad messages", "[datasets][watch]") {
  std::optional<broadcaster> sender(std::in_place);
  const std::string address = sender->address();
  live_harvest got;
  const auto source = subscribe_to_open_ephys(address, {}, got.sink());
  const auto await_subscriber = [&] { got.read(*source, [&] { return sender->has_new_subscriber(); }); };
  await_subscriber();
  sender->spike(300'000, "Electrode 1");
  sender->send(0, R"({"event_type": "ttl", "stream": "probe", "sample_rate": 30000, "sample_number": 5, "line": 1})");
  sender->send(1, std::string("\1\0raw", 5));
  sender->send(1, R"({"event_type": "spike", "electrode": "x", "sample_rate": 0, "sample_number": 5})");
  sender->send(1, std::string(longest_live_input + 1, ' '));
  sender->spike(7, "Electrode 1", 0, "other");
  sender->spike(299'999, "Electrode 2", 3);
  got.read_spikes(*source, 2);
  CHECK_THAT(got.warnings, contains("format to JSON") && contains("sample_rate") && contains("limit of 64") &&
                               contains("(3 bad messages so far)") && contains("the stream \"other\""));
  CHECK_FALSE(got.all.after_break);

  sender.reset();
  got.read_warning(*source, "is lost");
  sender.emplace(address);
  await_subscriber();
  sender->spike(30, "Electrode 1");
  got.read_spikes(*source, 3);
  got.read_warning(*source, address + " again");
  CHECK(got.all.after_break);

  sender->send(1, std::string(17 << 20, ' '));
  got.read_warning(*source, "connecting again");
  await_subscriber();
  sender->spike(60, "Electrode 1");
  got.read_spikes(*source, 4);
  CHECK(got.spikes() == recording({{"Electrode 1"}, {"Electrode 2_3"}},
                                  {10 * second, 9'999'966'667, millisecond, 2 * millisecond}, {0, 1, 0, 0}));
}

}  // namespace spikemine::test
