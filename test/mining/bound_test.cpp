#include <map>

#include "api/engines.hpp"
#include "core/random.hpp"
#include "mining/bound/miss_counter.hpp"
#include "mining/level_wise.hpp"
#include "test/mining/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// Tries a device's bound at every level of a search, for several least counts, against the definition.
class bound_checker final : public candidate_counter {
 public:
  struct tally {
    std::size_t removed = 0;
    std::size_t frequent = 0;
  };

  bound_checker(backend& device, const event_stream& stream, const recording& spikes, const list_tuning& tuning,
                tally& seen)
      : stream_(stream), spikes_(spikes), engine_(counter_on(device, stream, {}, {.lists = tuning})), seen_(seen) {}

  bool narrow(const candidate_level& level) override {
    counts_.clear();
    for (const std::uint32_t least : {1U, level.min_count, level.min_count + 1, 2 * level.min_count + 3}) {
      std::vector<family> narrowed(level.families.begin(), level.families.end());
      engine_->narrow({level.tree, level.steps, narrowed, least});
      // When a GPU fails part of the way, the CPU gets families that are shortened or empty.
      if (least == level.min_count) engine_->narrow({level.tree, level.steps, narrowed, least});
      for (std::size_t i = 0; i < narrowed.size(); ++i) check_family(level, level.families[i], narrowed[i], least);
    }
    return false;
  }

  batch_result count(const candidate_batch& batch) override { return engine_->count(batch); }

 private:
  episode episode_of(const episode_tree& tree, std::uint32_t node, spikemine::step last) const {
    episode whole{{stream_.origins[last.channel()]}, {stream_.gaps[last.gap()]}};
    for (std::size_t level = tree.size(); level-- > 0; node = tree[level][node].prefix) {
      whole.channels.insert(whole.channels.begin(), stream_.origins[tree[level][node].last.channel()]);
      if (level > 0) whole.gaps.insert(whole.gaps.begin(), stream_.gaps[tree[level][node].last.gap()]);
    }
    return whole;
  }

  void check_family(const candidate_level& level, const family& whole, const family& left, std::uint32_t least) {
    for (std::uint32_t i = whole.first_step; i < whole.first_step + whole.size; ++i) {
      const auto [found, is_new] = counts_.try_emplace({whole.node, i});
      if (is_new) found->second = reference_count(spikes_, episode_of(level.tree, whole.node, level.steps[i]));
      const bool is_left = i >= left.first_step && i < left.first_step + left.size;
      if (found->second >= least && !is_left) FAIL("the bound removed a count of " << found->second << " at " << least);
      seen_.frequent += found->second >= least ? 1 : 0;
      seen_.removed += is_left ? 0 : 1;
    }
  }

  const event_stream& stream_;
  const recording& spikes_;
  std::unique_ptr<candidate_counter> engine_;
  tally& seen_;
  /// By stem and step.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> counts_;
};

bound_checker::tally check_bound(backend& device, const mining_case& given, std::uint64_t piece_bytes) {
  bound_checker::tally seen;
  const list_tuning tuning{.bound = true, .piece_bytes = piece_bytes};
  const auto checker = [&](const event_stream& stream) {
    return std::make_unique<bound_checker>(device, stream, given.spikes, tuning, seen);
  };
  mine_level_wise(given.spikes, given.options, checker, device.host());
  return seen;
}

/// In each of `volleys`, every channel fires with the chance `share`, at any of `steps` ticks. Channels 0, 1 and the
/// last then fire in turn, 2 ticks apart.
recording volleys_and_a_chain(std::size_t channel_count, std::size_t volleys, double share, tick steps) {
  random_source random(channel_count);
  std::vector<channel> channels(channel_count);
  for (std::size_t i = 0; i < channel_count; ++i) channels[i].label = std::to_string(i);
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (tick start = 0; start < static_cast<tick>(volleys) * second; start += second) {
    for (channel_id id = 0; id < channel_count; ++id) {
      if (random.fraction() >= share) continue;
      times.push_back(start + random.between(0, steps - 1));
      ids.push_back(id);
    }
    times.insert(times.end(), {start + 1000, start + 1002, start + 1004});
    ids.insert(ids.end(), {0, 1, static_cast<channel_id>(channel_count - 1)});
  }
  return {channels, times, ids};
}

}  // namespace

TEST_CASE("a column is dropped at the first miss too many", "[mining]") {
  using counter = miss_counter<std::uint32_t>;
  random_source random(1);
  for (const std::uint32_t allowed : {0, 1, 15, 16, 17, 100, 255, 256, 1 << counter::digit_count}) {
    counter misses(0x7fffffff, allowed);
    std::array<std::uint32_t, 31> expected{};
    for (int block = 0; block < 40; ++block) {
      std::uint32_t rows[counter::block_rows]{};
      std::uint32_t alive = 0;
      for (std::uint32_t column = 0; column < expected.size(); ++column) {
        for (std::uint32_t& row : rows) {
          const bool is_hit = random.below(30) >= column;
          row |= is_hit ? 1U << column : 0;
          expected[column] += is_hit ? 0 : 1;
        }
        alive |= expected[column] <= allowed ? 1U << column : 0;
      }
      misses.add(rows);
      REQUIRE(misses.alive() == alive);
    }
  }
}

TEST_CASE("the bound is never below the count", "[mining][backend][bound]") {
  backend device(device_under_test());
  bound_checker::tally total;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    // The small pieces hold a channel or two, and some channels fit in none.
    const auto [removed, frequent] = check_bound(device, random_mining_case(seed), seed % 2 == 0 ? 1 << 20 : 192);
    total = {total.removed + removed, total.frequent + frequent};
  }
  CHECK(total.removed > 1000);
  CHECK(total.frequent > 1000);
}

TEST_CASE("the bound counts a row's last bit, and none beyond it", "[mining][backend][bound]") {
  backend device(device_under_test());
  const std::uint32_t spikes = GENERATE(31, 32, 33, 63, 64, 65, 128, 1024, 1025);
  CAPTURE(spikes);
  // B is always followed by C. The A and D before and after that are one too few for all four to be frequent.
  std::string text;
  for (std::uint32_t i = 0; i <= spikes; ++i) {
    const auto at = [&](const char* label, int offset) { text += label + std::to_string(100 * i + offset); };
    if (i != 0) at(" A:", 0);
    at(" B:", 1);
    at(" C:", 2);
    if (i != spikes) at(" D:", 3);
  }
  const recording chain = recording_of(text);
  const mining_result found =
      mine_on(device, chain, {.gaps = {{0, millisecond}}, .min_count = spikes}, {.lists = {.bound = true}});
  REQUIRE(found.levels.size() == 4);
  CHECK(found.levels[2].frequent == 2);
  CHECK(found.levels[3].candidates == 1);
  CHECK(found.levels[3].removed_by_preelim == 1);
}

TEST_CASE("large arrays give the same episodes with the bound as without", "[mining][backend][bound]") {
  // Rows of several words, of several cache lines, and of more columns than a warp's lanes hold; then more channels
  // than a block tallies or looks up at once.
  const mining_case given = GENERATE(
      mining_case{volleys_and_a_chain(150, 40, 0.9, 8), {.gaps = {{0, 3}}, .min_count = 14, .max_size = 4}},
      mining_case{
          volleys_and_a_chain(40, 60, 0.9, 60),
          {.gaps = {{0, 9}, {0, 10}, {1, 12}, {0, 11}, {2, 11}}, .min_count = 10, .max_size = 3, .repeats = true}},
      mining_case{volleys_and_a_chain(8500, 2, 1, 320), {.gaps = {{0, 2}, {1, 2}}, .min_count = 2, .max_size = 3}});
  backend plain({.device = device_choice::cpu, .threads = 1});
  const episode_set expected =
      mine_on(plain, given.spikes, given.options, {.lists = {.method = list_method::walk, .bound = false}}).episodes;

  backend device(device_under_test());
  const list_tuning tuning{.bound = true, .piece_bytes = GENERATE(as<std::uint64_t>(), 1 << 30, 16 << 10)};
  const mining_result found = mine_on(device, given.spikes, given.options, {.lists = tuning});
  CHECK(lines_of(found.episodes, given.spikes) == lines_of(expected, given.spikes));
  CHECK(found.levels.at(2).frequent > 0);
  CHECK(found.levels.at(2).removed_by_preelim > 0);
}

TEST_CASE("the bound is taken under a memory budget that its matrices exceed", "[mining][bound]") {
  // The index takes 3.8 MiB, and the followers' matrices 2.2 MiB.
  const recording spikes = volleys_and_a_chain(100, 1400, 1, 100);
  const mining_options options{.gaps = {{0, 3}}, .min_count = 10, .max_size = 3};
  backend roomy({.device = device_choice::cpu});
  const mining_result expected = mine_on(roomy, spikes, options, {.lists = {.bound = true}});
  backend tight({.device = device_choice::cpu, .threads = 2, .memory_limit = 6 << 20});
  const mining_result found = mine_on(tight, spikes, options, {.lists = {.bound = true}});
  CHECK(lines_of(found.episodes, spikes) ==
        lines_of(mine_on(roomy, spikes, options, {.lists = {.bound = false}}).episodes, spikes));
  CHECK(found.levels.at(2).removed_by_preelim == expected.levels.at(2).removed_by_preelim);
  CHECK(found.levels.at(2).removed_by_preelim > found.levels.at(2).candidates / 2);
}

}  // namespace spikemine::test
