// Open Ephys's Event Broadcaster in its JSON mode, as read from the source of open-ephys-plugins/event-broadcaster.
// A message has two frames: a uint16 that is 1 for a spike and 0 for a TTL event, and then a JSON object.

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/live/live_source.hpp"
#include "datasets/live/zeromq.hpp"
#include "datasets/plate.hpp"
#include "datasets/reading.hpp"

namespace spikemine::datasets {
namespace {

/// ZeroMQ holds a frame whole before we see its size. Past this it closes the connection instead.
constexpr std::int64_t longest_held_frame = 16 << 20;
/// Five seconds at 200,000 spikes a second.
constexpr int most_queued_messages = 1'000'000;
constexpr std::size_t most_batch_messages = 256;

/// A subscription that says when its publisher comes and goes.
class subscription {
 public:
  subscription(std::string address, warning_sink warn) : address_(std::move(address)), warn_(std::move(warn)) {
    if (!socket_ || !monitor_) throw limit_error(fmt::format("cannot start ZeroMQ: {}", std::strerror(errno)));
    set(ZMQ_LINGER, 0);
    set(ZMQ_RCVHWM, most_queued_messages);
    set(ZMQ_MAXMSGSIZE, longest_held_frame);
    // So that a machine that was switched off is noticed within half a minute.
    set(ZMQ_TCP_KEEPALIVE, 1);
    set(ZMQ_TCP_KEEPALIVE_IDLE, 5);
    set(ZMQ_TCP_KEEPALIVE_INTVL, 2);
    zmq_.setsockopt(socket_.get(), ZMQ_SUBSCRIBE, "", 0);
    zmq_.socket_monitor(socket_.get(), "inproc://monitor",
                        ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_CONNECT_RETRIED);
    zmq_.connect(monitor_.get(), "inproc://monitor");
    connect();
  }
  subscription(const subscription&) = delete;
  subscription& operator=(const subscription&) = delete;
  ~subscription() { zmq_.socket_monitor(socket_.get(), nullptr, 0); }

  /// Waits for a message or for news of the connection. True if the publisher has just come back.
  bool wait() {
    std::array<zmq_pollitem_t, 2> items{{{socket_.get(), 0, ZMQ_POLLIN, 0}, {monitor_.get(), 0, ZMQ_POLLIN, 0}}};
    zmq_.poll(items.data(), items.size(), longest_wait.count());
    const bool is_back = items[1].revents != 0 && read_events();
    // ZeroMQ tries again at once by itself, unless it closed the connection over what the other end sent.
    if (given_up_ && given_up_->seconds() > 0.25 && items[0].revents == 0) {
      if (state_ == state::lost) {
        warn_(fmt::format("{} sent a message that is damaged or past the limit of {}; connecting again", address_,
                          format_bytes(longest_live_input)));
      }
      zmq_.disconnect(socket_.get(), address_.c_str());
      connect();
    }
    if (state_ == state::starting && since_start_.seconds() > 2) {
      state_ = state::absent;
      warn_(fmt::format("no Event Broadcaster answers at {} yet; still trying", address_));
    }
    return is_back;
  }

  /// The size of the next frame, of which `buffer` gets what fits; nothing if none is there.
  std::optional<std::size_t> receive(std::span<char> buffer) {
    const int size = zmq_.recv(socket_.get(), buffer.data(), buffer.size(), ZMQ_DONTWAIT);
    return size < 0 ? std::nullopt : std::optional<std::size_t>(size);
  }

  bool has_more_frames() {
    int more = 0;
    std::size_t size = sizeof(more);
    zmq_.getsockopt(socket_.get(), ZMQ_RCVMORE, &more, &size);
    return more != 0;
  }

 private:
  enum class state { starting, absent, connected, lost };
  using handle = std::unique_ptr<void, int (*)(void*)>;

  void set(int option, auto value) { zmq_.setsockopt(socket_.get(), option, &value, sizeof(value)); }

  void connect() {
    given_up_.reset();
    if (zmq_.connect(socket_.get(), address_.c_str()) != 0)
      throw input_error(fmt::format("cannot connect to {}: {}", in_quotes(address_), std::strerror(errno)));
  }

  bool read_events() {
    bool is_back = false;
    std::uint16_t event = 0;
    while (zmq_.recv(monitor_.get(), &event, sizeof(event), ZMQ_DONTWAIT) >= 0) {
      zmq_.recv(monitor_.get(), nullptr, 0, 0);  // the address
      given_up_.reset();
      if (event == ZMQ_EVENT_DISCONNECTED) {
        given_up_.emplace();
        if (state_ != state::connected) continue;
        state_ = state::lost;
        warn_(fmt::format("the connection to {} is lost, and so are its spikes until it is back", address_));
      } else if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
        is_back = state_ == state::lost;
        if (state_ != state::starting) warn_(fmt::format("connected to {}{}", address_, is_back ? " again" : ""));
        state_ = state::connected;
      }
    }
    return is_back;
  }

  const zeromq& zmq_ = zeromq::library();
  std::string address_;
  warning_sink warn_;
  handle context_{zmq_.ctx_new(), zmq_.ctx_term};
  handle socket_{zmq_.socket(context_.get(), ZMQ_SUB), zmq_.close};
  handle monitor_{zmq_.socket(context_.get(), ZMQ_PAIR), zmq_.close};
  state state_ = state::starting;
  stopwatch since_start_;
  /// Since a connection ended, if no other was tried.
  std::optional<stopwatch> given_up_;
};

class open_ephys_source final : public live_source {
 public:
  open_ephys_source(const std::string& address, const read_options& options, const warning_sink& warn)
      : address_(address),
        chosen_scale_(scale_chosen_in(options)),
        pool_units_(options.pool_units),
        bad_messages_("bad message", warn),
        other_streams_("such spike", warn),
        link_(address, warn) {
    if (!options.variables.empty()) stream_ = options.variables[0];
  }

  bool next(live_batch& batch) override {
    bad_messages_.poll();
    other_streams_.poll();
    batch.after_break = link_.wait();
    for (std::size_t taken = 0; taken < most_batch_messages; ++taken) {
      const auto first_size = link_.receive(frame_);
      if (!first_size) break;
      std::size_t size = *first_size;
      std::size_t frames = 1;
      for (; link_.has_more_frames(); ++frames) size = link_.receive(frame_).value_or(0);
      try {
        if (std::max(size, *first_size) > frame_.size())
          throw input_error(fmt::format("it is past the limit of {}", format_bytes(frame_.size())));
        if (frames != 2) throw input_error(fmt::format("it has {} instead of 2", counted(frames, "frame")));
        take({frame_.data(), size}, batch);
      } catch (const input_error& failure) {
        bad_messages_.add(fmt::format("{}: a message is left out: {}", address_, failure.what()));
      }
    }
    return true;
  }

  void flush_warnings() override {
    bad_messages_.flush();
    other_streams_.flush();
  }

 private:
  using json = nlohmann::json;

  static const json& member(const json& event, const char* key, bool (json::*has_type)() const noexcept) {
    const auto found = event.find(key);
    if (found == event.end() || !((*found).*has_type)()) throw input_error(fmt::format("it has no valid {}", key));
    return *found;
  }

  static const std::string& text_of(const json& event, const char* key) {
    return member(event, key, &json::is_string).get_ref<const std::string&>();
  }

  void take(std::string_view text, live_batch& batch) {
    const json event = json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!event.is_object()) throw input_error("it is not a JSON object; set the Event Broadcaster's format to JSON");
    const std::string& type = text_of(event, "event_type");
    if (type == "ttl") return;
    if (type != "spike") throw input_error(fmt::format("its event_type is {}, not spike or ttl", in_quotes(type)));

    const tick time = time_of(event);
    std::string label = text_of(event, "electrode");
    if (!pool_units_ && event.contains("sorted_id")) {
      const std::int64_t unit = member(event, "sorted_id", &json::is_number_integer);
      if (unit != 0) label = label_in_group(label, std::to_string(unit));
    }
    const std::string stream = event.contains("stream") ? text_of(event, "stream") : "";
    if (!stream_) stream_ = stream;
    if (stream != *stream_) {
      return other_streams_.add(
          fmt::format("{}: the stream {} has a clock of its own and is left out; --variable NAME "
                      "watches it instead of {}",
                      address_, in_quotes(stream), in_quotes(*stream_)));
    }
    batch.ids.push_back(channels_.id_of(label, {}, batch.new_channels));
    batch.times.push_back(time);
  }

  tick time_of(const json& event) {
    if (!chosen_scale_) {
      const double rate = member(event, "sample_rate", &json::is_number);
      if (rate != rate_) scale_ = time_scale::of_rate(rate);
      rate_ = rate;
      if (!scale_) throw input_error("it has no valid sample_rate");
    }
    const time_scale& scale = chosen_scale_ ? *chosen_scale_ : *scale_;
    const json& sample = member(event, "sample_number", &json::is_number);
    const bool is_exact = sample.is_number_integer() && std::abs(sample.get<double>()) < max_time;
    const auto time = is_exact ? scale(sample.get<std::int64_t>()) : scale(sample.get<double>());
    if (!time) throw input_error("its sample_number is more than 73 years from time zero");
    return *time;
  }

  std::string address_;
  std::optional<time_scale> chosen_scale_;
  bool pool_units_;
  complaints bad_messages_;
  complaints other_streams_;
  live_channels channels_;
  std::optional<std::string> stream_;
  double rate_ = 0;
  std::optional<time_scale> scale_;
  std::array<char, longest_live_input> frame_;
  subscription link_;
};

}  // namespace

std::unique_ptr<live_source> subscribe_to_open_ephys(const std::string& address, const read_options& options,
                                                     const warning_sink& warn) {
  refuse_unused_options(options, "Open Ephys", std::array<std::string_view, 1>{"variable"});
  if (options.variables.size() > 1) throw input_error("--variable names one stream of Open Ephys; give only one");
  const std::size_t colon = address.rfind(':');
  const char* const end = address.data() + address.size();
  std::uint16_t port = 0;
  if (std::from_chars(address.data() + colon + 1, end, port).ptr != end || port == 0 || colon <= std::strlen("tcp://"))
    throw input_error(fmt::format("{} is not an address; write it as tcp://localhost:5557", in_quotes(address)));
  return std::make_unique<open_ephys_source>(address, options, warn);
}

}  // namespace spikemine::datasets
