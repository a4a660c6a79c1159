#pragma once

// The mining engines on the GPU. This header compiles with no CUDA installed.

#include <memory>

#include "core/job.hpp"
#include "cuda/runtime/card.hpp"
#include "mining/candidates.hpp"
#include "mining/event_stream.hpp"
#include "mining/lists/lists.hpp"
#include "mining/scan/scanner.hpp"

namespace spikemine::gpu {

/// The lists engine. The table gives way to the walk where it does not fit.
std::unique_ptr<candidate_counter> make_list_counter(const event_stream& spikes, const list_tuning& tuning, device& on,
                                                     job& host);

/// The automata of PTPE and MTPE.
std::unique_ptr<scanner> make_scanner(const event_stream& spikes, device& on, const job& host);

}  // namespace spikemine::gpu
