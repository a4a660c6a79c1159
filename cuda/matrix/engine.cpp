#include "cuda/matrix/engine.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "cuda/runtime/buffer.hpp"
#include "snp/check/case_runner.hpp"
#include "snp/run/ensemble_runner.hpp"
#include "snp/run/stepper.hpp"
#include "snp/search/expander.hpp"

namespace spikemine::gpu {
namespace {

/// Copies from ordinary memory with several threads, each through a small pinned buffer. The driver would use one.
class parallel_upload {
 public:
  /// Below this, pinning the buffers costs more than they save.
  static constexpr std::size_t least_bytes = 48U << 20;

  explicit parallel_upload(thread_pool& threads)
      : threads_(threads), lanes_(std::min(threads.size(), 8U)), staging_(2 * lanes_.size() * piece_bytes) {}

  void copy(const std::byte* from, std::span<std::byte> to) {
    const std::size_t pieces = divide_up(to.size(), piece_bytes);
    threads_.for_each(lanes_.size(), [&](std::size_t index, unsigned) {
      lane& own = lanes_[index];
      for (std::size_t piece = index, turn = 0; piece < pieces; piece += lanes_.size(), turn ^= 1) {
        const auto part = to.subspan(piece * piece_bytes, std::min(piece_bytes, to.size() - piece * piece_bytes));
        std::byte* buffer = &staging_.view()[(2 * index + turn) * piece_bytes];
        own.sent[turn].synchronize();
        std::memcpy(buffer, from + piece * piece_bytes, part.size());
        gpu::copy(buffer, part, own.queue);
        own.sent[turn].record(own.queue);
      }
      own.queue.synchronize();
    });
  }

 private:
  static constexpr std::size_t piece_bytes = 512U << 10;

  struct lane {
    stream queue;
    std::array<event, 2> sent;
  };

  thread_pool& threads_;
  std::vector<lane> lanes_;
  pinned_buffer<std::byte> staging_;
};

class gpu_engine final : public snp::engine {
 public:
  gpu_engine(device& on, job& host) : device_(on), host_(host) {}

  std::uint64_t available() const override { return device_.memory().available(); }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    const auto buffer = std::make_shared<device_buffer<std::byte>>(bytes, device_);
    return {buffer, buffer->data()};
  }

  std::shared_ptr<const void> mirror(const void* host, std::size_t bytes) override {
    std::shared_ptr<void> memory = allocate(bytes);
    const auto* from = static_cast<const std::byte*>(host);
    if (bytes >= parallel_upload::least_bytes && !upload_) upload_.emplace(host_.threads());
    if (upload_ && bytes >= parallel_upload::least_bytes / 8) {
      device_.queue().synchronize();  // the allocation is ordered by this stream, and the copies are not
      upload_->copy(from, as_bytes(memory.get(), bytes));
    } else {
      gpu::copy(from, as_bytes(memory.get(), bytes), device_.queue());
    }
    return memory;
  }

  void copy(const void* from, void* to, std::size_t bytes) override {
    gpu::copy(static_cast<const std::byte*>(from), as_bytes(to, bytes), device_.queue());
    device_.queue().synchronize();
  }

  void zero(void* memory, std::size_t bytes) override { fill_bytes(as_bytes(memory, bytes), 0, device_.queue()); }

  std::unique_ptr<snp::stepper> make_stepper(const snp::run_view& run) override {
    return gpu::make_stepper(run, device_);
  }

  std::unique_ptr<snp::ensemble_runner> make_ensemble_runner(const snp::ensemble_view& ensemble) override {
    return gpu::make_ensemble_runner(ensemble, device_);
  }

  std::unique_ptr<snp::expander> make_expander(std::uint32_t words_per_state) override {
    return gpu::make_expander(words_per_state, device_);
  }

  std::unique_ptr<snp::case_runner> make_case_runner(const snp::case_view& claim) override {
    return gpu::make_case_runner(claim, device_);
  }

 private:
  static std::span<std::byte> as_bytes(void* memory, std::size_t bytes) {
    return {static_cast<std::byte*>(memory), bytes};
  }

  device& device_;
  job& host_;
  std::optional<parallel_upload> upload_;
};

}  // namespace

std::unique_ptr<snp::engine> make_snp_engine(device& on, job& host) { return std::make_unique<gpu_engine>(on, host); }

}  // namespace spikemine::gpu
