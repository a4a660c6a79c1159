#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spikemine {

/// One end of a socket between two processes of the same program. What is sent goes out at the latest when this end
/// next waits to receive.
class connection {
 public:
  /// What became of an attempt to move bytes.
  enum class traffic { moved, stalled, closed };

  /// Owns `socket`. `watch` hears of every attempt, and of a stall several times a second. It may throw, and must not
  /// return once the other end is closed.
  connection(int socket, std::function<void(traffic)> watch);
  connection(const connection&) = delete;
  connection& operator=(const connection&) = delete;
  ~connection();

  void send_bytes(std::string_view bytes);
  void send_number(std::uint64_t number);
  void send_numbers(std::span<const std::uint64_t> numbers);
  void send_text(std::string_view text);
  void flush();

  void receive_bytes(std::span<char> bytes);
  std::uint64_t receive_number();
  /// These two take memory only as bytes arrive, whatever length the other end announced.
  std::vector<std::uint64_t> receive_numbers();
  std::string receive_text();

 private:
  void send_now(std::string_view bytes);
  std::size_t receive_some(std::span<char> bytes);
  /// Gives how many bytes a call of the system moved. If none, it has waited a moment for `event`.
  std::size_t account_for(std::int64_t result, short event);

  int socket_;
  std::function<void(traffic)> watch_;
  std::string unsent_;
  std::vector<char> buffer_;
  /// The part of `buffer_` that was received and not yet handed out.
  std::string_view unread_;
};

}  // namespace spikemine
