#include "snp/run/stepper.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace spikemine::snp {
namespace {

/// Fewer sources than this are not worth a thread's hand-over in every step.
constexpr std::uint32_t least_per_thread = 512;

/// Each has a mailbox for each other.
constexpr std::uint32_t most_partitions = 128;

/// A change in what is sent along consecutive synapses, all of which end in one partition.
struct message {
  std::uint32_t first_synapse;
  std::uint32_t last_synapse;
  spike_count change;
};

struct alignas(64) mailbox {
  std::vector<message> messages;
};

/// The sources that one thread owns. Nobody else writes their states, so no addition is atomic.
struct alignas(64) partition {
  source_id first = 0;
  std::vector<std::uint64_t> to_visit;  // a bit for each source
  /// By the parity of the step in which they were posted, and by the partition that they are for.
  std::array<std::vector<mailbox>, 2> outgoing;
  std::uint32_t active_sources = 0;
  std::uint64_t highest_rank = 0;
  run_totals totals;

  void wake(source_id source) { to_visit[(source - first) / 64] |= std::uint64_t{1} << (source % 64); }
};

class cpu_stepper final : public stepper {
 public:
  cpu_stepper(const run_view& run, job& host) : run_(run), threads_(host.threads()) {
    const std::uint32_t sources = run.system.source_count();
    const std::uint32_t wanted = std::min(threads_.size(), most_partitions);
    partition_size_ = round_up(std::max(divide_up(sources, wanted), least_per_thread), 64U);
    partitions_.resize(divide_up(sources, partition_size_));
    on_every_partition([&](std::uint32_t index) {
      partition& own = partitions_[index];
      own.first = index * partition_size_;
      own.to_visit.resize(partition_size_ / 64);
      for (auto& boxes : own.outgoing) boxes.resize(partitions_.size());
      for (source_id source = own.first; source < std::min(sources, own.first + partition_size_); ++source) {
        run_.reset(source);
        own.wake(source);
      }
    });
  }

  run_totals advance(std::uint32_t first_step, std::uint32_t steps) override {
    for (std::uint32_t row = 0; row < steps; ++row) {
      const std::uint32_t step = first_step + row;
      const bool has_ballot = run_.system.mode.has_ballot();
      const step_place when{step, row, has_ballot ? hold_ballot(step) : 0};
      on_every_partition([&](std::uint32_t index) {
        if (!has_ballot) receive(index, step - 1);
        if (run_.system.general) {
          visit_awake<true>(partitions_[index], when);
        } else {
          visit_awake<false>(partitions_[index], when);
        }
      });
      if (std::ranges::none_of(partitions_, &partition::active_sources)) break;
      last_active_step_ = step;
    }
    run_totals all{.last_active_step = last_active_step_};
    for (const partition& each : partitions_) {
      all.lost_spikes += each.totals.lost_spikes;
      all.first_loss = std::min(all.first_loss, each.totals.first_loss);
      all.first_overflow = std::min(all.first_overflow, each.totals.first_overflow);
    }
    return all;
  }

  std::vector<spike_count> read(neuron_quantity quantity) override {
    std::vector<spike_count> values(run_.system.neuron_count);
    threads_.for_ranges(values.size(), 1U << 16, [&](std::size_t begin, std::size_t end, unsigned) {
      for (std::size_t i = begin; i < end; ++i) {
        values[i] = quantity == neuron_quantity::count ? run_.states[i].count : run_.states[i].sent;
      }
    });
    return values;
  }

 private:
  /// A partition stays with one thread, and so in its cache.
  void on_every_partition(const auto& task) {
    if (partitions_.size() == 1) return task(0);
    threads_.on_every_worker([&](unsigned worker) {
      if (worker < partitions_.size()) task(worker);
    });
  }

  void receive(std::uint32_t index, std::uint32_t posted_step) {
    partition& own = partitions_[index];
    const system_view system = run_.system;
    for (const partition& sender : partitions_) {
      for (const message each : sender.outgoing[posted_step % 2][index].messages) {
        for (std::uint32_t i = each.first_synapse; i < each.last_synapse; ++i) {
          const neuron_id target = system.targets[i];
          run_.states[target].inflow += each.change * system.weight(i);
          own.wake(target);
        }
      }
    }
  }

  /// Receives the changes of the step before, and gives the highest rank.
  std::uint64_t hold_ballot(std::uint32_t step) {
    const mode_view& mode = run_.system.mode;
    on_every_partition([&](std::uint32_t index) {
      receive(index, step - 1);
      if (is_sequential(mode.kind)) rank_awake(partitions_[index], step);
    });
    if (is_sequential(mode.kind)) {
      return std::ranges::max_element(partitions_, {}, &partition::highest_rank)->highest_rank;
    }
    on_every_partition([&](std::uint32_t index) {
      const std::size_t share = divide_up(mode.group_count, partitions_.size());
      const std::size_t end = std::min<std::size_t>((index + 1) * share, mode.group_count);
      for (std::size_t group = index * share; group < end; ++group) run_.poll(group, step, [](neuron_id) { return 0; });
    });
    return 0;
  }

  /// In such a mode, no neuron that can fire sleeps.
  void rank_awake(partition& own, std::uint32_t step) const {
    own.highest_rank = 0;
    for (std::size_t word = 0; word < own.to_visit.size(); ++word) {
      for (std::uint64_t bits = own.to_visit[word]; bits != 0; bits &= bits - 1) {
        const source_id source = own.first + word * 64 + std::countr_zero(bits);
        own.highest_rank = std::max(own.highest_rank, run_.rank(source, step, 0));
      }
    }
  }

  template <bool General>
  void visit_awake(partition& own, step_place when) const {
    const run_view run = run_;  // a local copy need not be read again after each store of a byte
    std::vector<mailbox>& outgoing = own.outgoing[when.step % 2];
    for (mailbox& box : outgoing) {
      if (!box.messages.empty()) box.messages.clear();
    }
    for (std::size_t word = 0; word < own.to_visit.size(); ++word) {
      for (std::uint64_t bits = std::exchange(own.to_visit[word], 0); bits != 0; bits &= bits - 1) {
        const source_id source = own.first + word * 64 + std::countr_zero(bits);
        const std::uint8_t before = run.statuses[source];
        const visit_result visited = run.visit<General>(source, when, before, 0);
        run.statuses[source] = visited.status;
        own.active_sources += (visited.status & active) / active - (before & active) / active;
        if ((visited.status & awake) != 0) own.wake(source);
        if (visited.change != 0) post(outgoing, source, visited.change);
        if (visited.lost > 0 || visited.overflowed) note_trouble(own.totals, visited, when.step, source);
      }
    }
  }

  void post(std::vector<mailbox>& outgoing, source_id source, spike_count change) const {
    const neuron_id* targets = run_.system.targets;
    const std::uint32_t end = run_.system.synapse_starts[source + 1];
    for (std::uint32_t first = run_.system.synapse_starts[source]; first < end;) {
      const std::uint32_t owner = targets[first] / partition_size_;
      const neuron_id owners_last = (owner + 1) * partition_size_ - 1;
      const std::uint32_t last =
          targets[end - 1] <= owners_last ? end : last_at_most(targets, first, end, owners_last) + 1;
      outgoing[owner].messages.push_back({first, last, change});
      first = last;
    }
  }

  run_view run_;
  thread_pool& threads_;
  std::uint32_t partition_size_ = 0;
  std::vector<partition> partitions_;
  std::uint32_t last_active_step_ = 0;
};

}  // namespace

std::unique_ptr<stepper> make_cpu_stepper(const run_view& run, job& host) {
  return std::make_unique<cpu_stepper>(run, host);
}

}  // namespace spikemine::snp
