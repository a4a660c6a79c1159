#pragma once

#include <memory>

#include "core/job.hpp"
#include "cuda/events/list_index.hpp"
#include "mining/bound/bound.hpp"

namespace spikemine::gpu {

/// On an H100.
inline constexpr bound_prices gpu_bound_prices{.start = 4e-4,
                                               .spike = 20e-12,
                                               .visit = 10e-12,
                                               .byte = 1e-12,
                                               .window = 50e-12,
                                               .row = 0.2e-12,
                                               .entry = 15e-12,
                                               .word = 0.3e-12};

/// What `make_bit_matrices` takes at least, beside a piece.
std::uint64_t bit_matrices_bytes(const event_stream& spikes, const candidate_level& level);

std::unique_ptr<bit_matrices> make_bit_matrices(const event_stream& spikes, const list_index& index,
                                                const candidate_level& level, device& on, job& host);

}  // namespace spikemine::gpu
