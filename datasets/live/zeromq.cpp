#include "datasets/live/zeromq.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <spikemine/error.hpp>

namespace spikemine::datasets {
namespace {

zeromq load_zeromq() {
  void* const handle = dlopen("libzmq.so.5", RTLD_NOW);
  const auto check = [](void* found) {
    if (found != nullptr) return found;
    throw input_error(fmt::format("a tcp:// source needs ZeroMQ ({}); install the package libzmq5", dlerror()));
  };
  check(handle);
  zeromq all{};
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(check(dlsym(handle, name)));
  };
  find(all.ctx_new, "zmq_ctx_new");
  find(all.ctx_term, "zmq_ctx_term");
  find(all.socket, "zmq_socket");
  find(all.close, "zmq_close");
  find(all.setsockopt, "zmq_setsockopt");
  find(all.getsockopt, "zmq_getsockopt");
  find(all.socket_monitor, "zmq_socket_monitor");
  find(all.bind, "zmq_bind");
  find(all.connect, "zmq_connect");
  find(all.disconnect, "zmq_disconnect");
  find(all.poll, "zmq_poll");
  find(all.send, "zmq_send");
  find(all.recv, "zmq_recv");
  return all;
}

}  // namespace

const zeromq& zeromq::library() {
  static const zeromq loaded = load_zeromq();
  return loaded;
}

}  // namespace spikemine::datasets
