#pragma once

// What a step does to one neuron. The engines store neurons each in its own way, and all pass them through this.

#include <cstdint>

#include "snp/engine/rule_tables.hpp"

namespace spikemine::snp {

struct neuron_contents {
  spike_count count = 0;
  std::uint32_t steps_left = 0;
  /// What a closed neuron will send. An open one has no use for it, so it holds the mode's note (see `mode_view`).
  spike_count pending = 0;

  HOST_DEVICE bool is_closed() const { return steps_left > 0; }

  // These give what the neuron sends in this step.

  /// An open neuron uses a rule.
  HOST_DEVICE spike_count use(const action& used) {
    count -= used.consumed_of(count);
    steps_left = used.delay;
    pending = used.produced;
    return send_if_open();
  }

  /// A closed neuron spends a step of its delay.
  HOST_DEVICE spike_count count_down() {
    --steps_left;
    return send_if_open();
  }

 private:
  HOST_DEVICE spike_count send_if_open() {
    const spike_count sent = is_closed() ? 0 : pending;
    pending -= sent;
    return sent;
  }
};

/// How many spikes or anti-spikes a count stands for.
HOST_DEVICE constexpr spike_count held_in(spike_count count) { return magnitude(static_cast<signed_count>(count)); }

/// Whether a count cannot take what arrives.
template <bool General>
HOST_DEVICE constexpr bool overflows(spike_count count, spike_count arriving) {
  if constexpr (!General) return count + arriving > max_spikes;
  const std::int64_t sum = std::int64_t{static_cast<signed_count>(count)} + static_cast<signed_count>(arriving);
  return sum > max_spikes || -sum > max_spikes;
}

}  // namespace spikemine::snp
