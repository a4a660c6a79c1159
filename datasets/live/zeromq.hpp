#pragma once

#include <zmq.h>

namespace spikemine::datasets {

/// The functions of ZeroMQ that are used. The library is loaded on first use: with Kerberos and the others that it
/// needs, linking it would add 2 ms to the start of every command, and it cannot be linked statically.
struct zeromq {
  /// Throws `input_error` if it is not installed.
  static const zeromq& library();

  decltype(&zmq_ctx_new) ctx_new;
  decltype(&zmq_ctx_term) ctx_term;
  decltype(&zmq_socket) socket;
  decltype(&zmq_close) close;
  decltype(&zmq_setsockopt) setsockopt;
  decltype(&zmq_getsockopt) getsockopt;
  decltype(&zmq_socket_monitor) socket_monitor;
  decltype(&zmq_bind) bind;
  decltype(&zmq_connect) connect;
  decltype(&zmq_disconnect) disconnect;
  decltype(&zmq_poll) poll;
  decltype(&zmq_send) send;
  decltype(&zmq_recv) recv;
};

}  // namespace spikemine::datasets
