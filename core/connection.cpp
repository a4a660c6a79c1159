#include "core/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <utility>

namespace spikemine {
namespace {

/// Anything longer goes straight between the socket and its place.
constexpr std::size_t buffered_bytes = 16 << 10;
constexpr int stall_ms = 50;

using number_bytes = std::array<char, sizeof(std::uint64_t)>;

}  // namespace

connection::connection(int socket, std::function<void(traffic)> watch)
    : socket_(socket), watch_(std::move(watch)), buffer_(buffered_bytes) {}

connection::~connection() { close(socket_); }

std::size_t connection::account_for(std::int64_t result, short event) {
  if (result > 0) {
    watch_(traffic::moved);
    return result;
  }
  pollfd awaited{.fd = socket_, .events = event};
  if (result == 0 || (errno != EAGAIN && errno != EINTR)) {
    watch_(traffic::closed);
  } else if (poll(&awaited, 1, stall_ms) <= 0) {
    watch_(traffic::stalled);
  }
  return 0;
}

void connection::send_now(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(account_for(send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), POLLOUT));
  }
}

void connection::flush() {
  send_now(unsent_);
  unsent_.clear();
}

void connection::send_bytes(std::string_view bytes) {
  if (unsent_.size() + bytes.size() <= buffered_bytes) {
    unsent_ += bytes;
    return;
  }
  flush();
  send_now(bytes);
}

void connection::send_number(std::uint64_t number) {
  const auto bytes = std::bit_cast<number_bytes>(number);
  send_bytes({bytes.data(), bytes.size()});
}

void connection::send_numbers(std::span<const std::uint64_t> numbers) {
  send_number(numbers.size());
  for (const std::uint64_t number : numbers) send_number(number);
}

void connection::send_text(std::string_view text) {
  send_number(text.size());
  send_bytes(text);
}

std::size_t connection::receive_some(std::span<char> bytes) {
  flush();
  return account_for(recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT), POLLIN);
}

void connection::receive_bytes(std::span<char> bytes) {
  while (!bytes.empty()) {
    if (!unread_.empty()) {
      const std::size_t count = unread_.copy(bytes.data(), bytes.size());
      unread_.remove_prefix(count);
      bytes = bytes.subspan(count);
    } else if (bytes.size() >= buffered_bytes) {
      bytes = bytes.subspan(receive_some(bytes));
    } else {
      unread_ = {buffer_.data(), receive_some(buffer_)};
    }
  }
}

std::uint64_t connection::receive_number() {
  number_bytes bytes{};
  receive_bytes(bytes);
  return std::bit_cast<std::uint64_t>(bytes);
}

std::vector<std::uint64_t> connection::receive_numbers() {
  std::vector<std::uint64_t> numbers;
  for (std::uint64_t left = receive_number(); left > 0; --left) numbers.push_back(receive_number());
  return numbers;
}

std::string connection::receive_text() {
  constexpr std::size_t first_piece = 1 << 20;
  const std::uint64_t length = receive_number();
  std::string text;
  while (text.size() < length) {
    const std::size_t held = text.size();
    text.resize(std::min(length, std::max(first_piece, 2 * held)));
    receive_bytes(std::span(text).subspan(held));
  }
  return text;
}

}  // namespace spikemine
