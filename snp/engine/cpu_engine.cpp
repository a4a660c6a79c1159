#include <fmt/core.h>

#include <cstring>

#include <spikemine/error.hpp>

#include "core/raw_vector.hpp"
#include "core/text.hpp"
#include "snp/check/case_runner.hpp"
#include "snp/engine/engine.hpp"
#include "snp/run/ensemble_runner.hpp"
#include "snp/run/stepper.hpp"
#include "snp/search/expander.hpp"

namespace spikemine::snp {
namespace {

class cpu_engine final : public engine {
 public:
  explicit cpu_engine(job& host) : host_(host) {}

  std::uint64_t available() const override { return host_.memory_budget() - used_; }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    if (bytes > available()) {
      throw limit_error(fmt::format("this needs at least {} of memory, and the budget is {}; raise --memory-limit",
                                    format_bytes(used_ + bytes), format_bytes(host_.memory_budget())));
    }
    void* memory = allocate_raw(bytes);
    used_ += bytes;
    return {memory, [this, bytes](void* block) {
              release_raw(block, bytes);
              used_ -= bytes;
            }};
  }

  std::shared_ptr<const void> mirror(const void* host, std::size_t /*bytes*/) override {
    return {std::shared_ptr<void>(), host};
  }

  void copy(const void* from, void* to, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  void zero(void* memory, std::size_t bytes) override {
    host_.threads().for_ranges(bytes, 2U << 20, [&](std::size_t begin, std::size_t end, unsigned) {
      std::memset(static_cast<char*>(memory) + begin, 0, end - begin);
    });
  }

  std::unique_ptr<stepper> make_stepper(const run_view& run) override { return make_cpu_stepper(run, host_); }

  std::unique_ptr<ensemble_runner> make_ensemble_runner(const ensemble_view& ensemble) override {
    return make_cpu_ensemble_runner(ensemble, host_);
  }

  std::unique_ptr<expander> make_expander(std::uint32_t words_per_state) override {
    return make_cpu_expander(words_per_state, host_);
  }

  std::unique_ptr<case_runner> make_case_runner(const case_view& claim) override {
    return make_cpu_case_runner(claim, host_);
  }

 private:
  job& host_;
  std::uint64_t used_ = 0;
};

}  // namespace

std::unique_ptr<engine> make_cpu_engine(job& host) { return std::make_unique<cpu_engine>(host); }

}  // namespace spikemine::snp
