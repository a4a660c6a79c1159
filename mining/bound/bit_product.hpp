#pragma once

#include <cstdint>
#include <span>

#include "mining/bound/bound.hpp"

namespace spikemine {

/// The columns of `matrix` that are set in at least `min_count` of the rows whose bits are set in `ends`. `piece` is
/// the first word of the matrix's piece.
column_range columns_reaching(std::uint32_t min_count, std::span<const std::uint64_t> ends,
                              const follower_matrix& matrix, const std::uint64_t* piece);

}  // namespace spikemine
