#include "cli/serve/server.hpp"

#include <httplib.h>

#include <csignal>
#include <string_view>
#include <thread>

namespace {

constexpr const char* loopback = "127.0.0.1";
/// A reader that stalls holds one of the threads for this long.
constexpr int server_threads = 16;
constexpr time_t patience_seconds = 2;

/// A page of another site reaches this port under its own name, or says where it is from. Any port will do, as ssh may
/// forward another.
bool is_from_this_machine(const httplib::Request& request) {
  if (request.get_header_value_count("Host") != 1 || request.get_header_value_count("Origin") > 1) return false;
  const std::string host = request.get_header_value("Host");
  std::string_view name = host;
  if (const std::size_t end = name.find_last_not_of("0123456789"); end != name.npos && name[end] == ':')
    name = name.substr(0, end);
  if (name != loopback && name != "localhost" && name != "[::1]") return false;
  return !request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host;
}

void refuse(httplib::Response& response, int status, const char* why) {
  response.status = status;
  response.set_content(why, "text/plain");
}

void answer(const httplib::Request& request, httplib::Response& response, spikemine_responder respond, void* context) {
  if (!is_from_this_machine(request)) return refuse(response, 403, "This page is only for localhost.\n");
  if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    return refuse(response, 405, "This page can only be read.\n");
  }
  std::string body;
  respond(context, request.path.c_str(), request.get_param_value("choice").c_str(), &body,
          [](void* into, const char* text, std::size_t size) { static_cast<std::string*>(into)->assign(text, size); });
  if (body.empty()) return refuse(response, 404, "There is no such page.\n");
  response.status = 200;
  // With its charset named, cpp-httplib does not compress JSON, which would take longer than the mining.
  response.set_content(body, request.path == "/" ? "text/html; charset=utf-8" : "application/json; charset=utf-8");
}

}  // namespace

int spikemine_serve(int port, spikemine_responder respond, void* context) {
  // A server has the whole process ignore SIGPIPE. Only its own threads should.
  struct sigaction on_closed_pipe{};
  sigaction(SIGPIPE, nullptr, &on_closed_pipe);
  auto server = std::make_unique<httplib::Server>();
  sigaction(SIGPIPE, &on_closed_pipe, nullptr);

  server->new_task_queue = [] { return new httplib::ThreadPool(server_threads); };
  server->set_keep_alive_max_count(1).set_keep_alive_timeout(patience_seconds);
  server->set_read_timeout(patience_seconds).set_write_timeout(patience_seconds);
  // In place of SO_REUSEPORT, with which two programs would share the port unawares.
  server->set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server->set_default_headers({{"Cache-Control", "no-store"},
                               {"Cross-Origin-Resource-Policy", "same-origin"},
                               {"X-Content-Type-Options", "nosniff"},
                               {"X-Frame-Options", "DENY"}});
  server->set_pre_routing_handler([=](const httplib::Request& request, httplib::Response& response) {
    answer(request, response, respond, context);
    return httplib::Server::HandlerResponse::Handled;
  });
  if (port == 0) {
    port = server->bind_to_any_port(loopback);
  } else if (!server->bind_to_port(loopback, port)) {
    port = -1;
  }
  if (port < 0) return port;
  std::thread([server = std::move(server)] {
    sigset_t closed_pipe;
    sigemptyset(&closed_pipe);
    sigaddset(&closed_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &closed_pipe, nullptr);
    server->listen_after_bind();
  }).detach();
  return port;
}
