#include "snp/check/case_runner.hpp"

#include <algorithm>
#include <atomic>

#include "core/raw_vector.hpp"

namespace spikemine::snp {
namespace {

class cpu_case_runner final : public case_runner {
 public:
  cpu_case_runner(const case_view& claim, job& host) : claim_(claim), host_(host) {}

  std::uint32_t least_round() const override { return 1024; }

  std::uint64_t run(std::uint64_t first_case, std::uint32_t cases, case_outcome* outcomes) override {
    std::atomic<std::uint64_t> others = 0;
    const std::size_t grain = std::clamp<std::size_t>(cases / (16 * host_.threads().size()), 1, 1024);
    host_.threads().for_ranges(cases, grain, [&](std::size_t begin, std::size_t end, unsigned) {
      const std::span own(outcomes + begin, outcomes + end);
      others += claim_.system.general ? follow<true>(first_case + begin, own) : follow<false>(first_case + begin, own);
    });
    return others;
  }

 private:
  template <bool General>
  std::uint64_t follow(std::uint64_t first_case, std::span<case_outcome> outcomes) const {
    const case_view claim = claim_;
    raw_vector<std::uint32_t> memory(claim.memory_words());
    case_arrays arrays{};
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      outcomes[i] =
          case_run<General>(claim, {memory.data(), 1}, arrays).follow(first_case + i, [&] { host_.check_stop(); });
    }
    return outcomes.size() - std::ranges::count(outcomes, case_outcome::holds);
  }

  case_view claim_;
  job& host_;
};

}  // namespace

std::unique_ptr<case_runner> make_cpu_case_runner(const case_view& claim, job& host) {
  return std::make_unique<cpu_case_runner>(claim, host);
}

}  // namespace spikemine::snp
