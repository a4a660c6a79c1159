#pragma once

// What the module spikemine-serve.so offers. The portable program has a C++ library of its own inside, so only plain
// data crosses, and no exception.

#include <cstddef>

extern "C" {

/// Calls `write(response, ...)` once with the body for `path`, or not at all if there is none. `choice` is the value
/// of the request's parameter of that name. Several threads call it at once.
using spikemine_responder = void (*)(void* context, const char* path, const char* choice, void* response,
                                     void (*write)(void* response, const char* body, std::size_t size));

/// Serves GET requests on 127.0.0.1 until the process ends. Gives the port, which is any free one for 0, or else -1 and
/// sets `errno`.
__attribute__((visibility("default"))) int spikemine_serve(int port, spikemine_responder respond, void* context);
}
