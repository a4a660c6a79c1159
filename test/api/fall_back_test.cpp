#include <spikemine/generate.hpp>

#include "api/analyze.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// A back end that has started whatever `starter` gives, and its warnings.
struct started {
  explicit started(gpu_starter starter, device_choice choice = device_choice::automatic)
      : device({.device = choice, .on_warning = [this](std::string_view message) { warnings += message; }},
               backend::reach::one_device, std::move(starter)) {
    device.consider_gpu(/*estimated_cpu_seconds=*/1e9);
  }

  std::string warnings;
  backend device;
};

/// It stands for a card in work that never touches it.
std::shared_ptr<gpu::device> stand_in(std::uint64_t /*memory_limit*/) {
  const auto owner = std::make_shared<char>();
  return {owner, reinterpret_cast<gpu::device*>(owner.get())};
}

TEST_CASE("work that fails on a GPU that was chosen unasked is done again on the CPU", "[api]") {
  const bool runs_out_of_memory = GENERATE(false, true);
  started automatic(stand_in);
  std::string history;
  automatic.device.fall_back_to_cpu(
      [&] {
        history += automatic.device.gpu() != nullptr ? "gpu " : "cpu";
        if (automatic.device.gpu() == nullptr) return;
        if (runs_out_of_memory) throw limit_error("it broke; use --device cpu");
        throw device_error("it broke; try --device cpu");
      },
      [&] { history += automatic.device.gpu() != nullptr ? "released " : "released too late "; });
  CHECK(history == "gpu released cpu");
  CHECK(automatic.warnings == "it broke; going on with the CPU");
  automatic.device.consider_gpu(1e9);
  CHECK(automatic.device.run("", [] {}).device == "cpu");
}

TEST_CASE("a GPU that was asked for fails the call", "[api]") {
  started demanded(stand_in, device_choice::gpu);
  CHECK_THROWS_AS(demanded.device.fall_back_to_cpu([] { throw device_error("it broke"); }, [] {}), device_error);
}

TEST_CASE("a GPU that does not start gets a warning, and one that is absent gets none", "[api]") {
  const started broken([](std::uint64_t) -> std::shared_ptr<gpu::device> { throw device_error("it broke; try"); });
  CHECK(broken.device.gpu() == nullptr);
  CHECK(broken.warnings == "it broke; going on with the CPU");
  const started absent([](std::uint64_t) -> std::shared_ptr<gpu::device> { throw gpu::absent_error("no driver"); });
  CHECK(absent.warnings.empty());
}

TEST_CASE("a large file starts the GPU early, and then less work is worth it", "[api]") {
  const scratch_folder folder;
  folder.write("spikes.csv", "0123456789");
  const auto uses_gpu = [&](const std::string& name, std::uint64_t large_bytes, double seconds) {
    backend device({}, backend::reach::one_device, {folder.path(name), large_bytes}, stand_in);
    device.consider_gpu(seconds);
    return device.gpu() != nullptr;
  };
  CHECK(uses_gpu("spikes.csv", 10, 0.2));
  CHECK_FALSE(uses_gpu("spikes.csv", 10, 0.001));
  CHECK_FALSE(uses_gpu("spikes.csv", 11, 0.2));
  CHECK_FALSE(uses_gpu("missing.csv", 10, 0.2));
}

TEST_CASE("a GPU that was asked for and fails to start early fails the run", "[api]") {
  backend device({.device = device_choice::gpu}, backend::reach::one_device, {"-", 1},
                 [](std::uint64_t) -> std::shared_ptr<gpu::device> { throw gpu::absent_error("no driver"); });
  for (int attempt = 0; attempt < 2; ++attempt)
    CHECK_THAT(message_of<device_error>([&] { device.run("", [] {}); }), contains("no driver; --device cpu"));
}

TEST_CASE("a card that is too small gives the CPU's results", "[api][gpu]") {
  const recording spikes = generate_culture({.channels = 40, .duration = 240 * second}).spikes;
  started small([](std::uint64_t) { return start_first_gpu(64 << 10); });
  REQUIRE(small.device.gpu() != nullptr);
  const execution on_cpu{.device = device_choice::cpu};
  const analysis_result found = analyze_on(small.device, spikes, {});
  CHECK(found.run.device == "cpu");
  CHECK(found.wells[0].links.size() > 5);
  CHECK(to_csv(table_of(found, "links")) == to_csv(table_of(analyze(spikes, {}, on_cpu), "links")));
  CHECK_THAT(small.warnings, contains("going on with the CPU"));
}

}  // namespace
}  // namespace spikemine::test
