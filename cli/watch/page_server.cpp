#include "cli/watch/page_server.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstring>
#include <filesystem>

#include <spikemine/error.hpp>

#include "cli/serve/server.hpp"

namespace spikemine::cli {
namespace {

/// The module is beside the program in a build, and in lib/spikemine once installed.
decltype(&spikemine_serve) load_server() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::filesystem::path module = folder / "spikemine-serve.so";
  if (!exists(module)) module = folder.parent_path() / "lib/spikemine" / module.filename();
  void* const handle = dlopen(module.c_str(), RTLD_NOW);
  void* const serve = handle == nullptr ? nullptr : dlsym(handle, "spikemine_serve");
  if (serve == nullptr)
    throw input_error(fmt::format("--serve needs a library that cannot be loaded ({}); install it", dlerror()));
  return reinterpret_cast<decltype(&spikemine_serve)>(serve);
}

void respond_from_board(void* context, const char* path, const char* choice, void* response,
                        void (*write)(void*, const char*, std::size_t)) noexcept {
  const watch_board& board = *static_cast<const watch_board*>(context);
  std::string body;
  try {
    if (std::string_view(path) == "/") body = board.page();
    if (std::string_view(path) == "/state") body = board.state_json(choice);
  } catch (const std::exception&) {
    return;  // the page says that it has no answer, and the experiment goes on
  }
  write(response, body.data(), body.size());
}

}  // namespace

int serve_page(std::shared_ptr<const watch_board> board, int port) {
  static auto* const served = new std::shared_ptr(std::move(board));  // never destroyed, like the server
  const int bound = load_server()(port, respond_from_board, const_cast<watch_board*>(served->get()));
  if (bound >= 0) return bound;
  throw input_error(fmt::format("cannot listen on port {}: {}; give --serve another, or 0 for any that is free", port,
                                std::strerror(errno)));
}

}  // namespace spikemine::cli
