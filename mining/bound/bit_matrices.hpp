#pragma once

#include <memory>

#include "core/job.hpp"
#include "mining/bound/bound.hpp"
#include "mining/lists/list_index.hpp"

namespace spikemine {

/// On one thread of the Xeon of docs/performance.md.
inline constexpr bound_prices cpu_bound_prices{.start = 1e-4,
                                               .spike = 2e-9,
                                               .visit = 1.5e-9,
                                               .byte = 0.15e-9,
                                               .window = 25e-9,
                                               .row = 0.08e-9,
                                               .entry = 5e-9,
                                               .word = 0.3e-9};

/// What `make_bit_matrices` takes beside a piece.
std::uint64_t bit_matrices_bytes(const event_stream& stream, std::size_t stem_size, std::size_t threads);

/// On at most `threads` of the host's.
std::unique_ptr<bit_matrices> make_bit_matrices(const list_index& index, const candidate_level& level,
                                                std::size_t threads, job& host);

}  // namespace spikemine
