#pragma once

// The all-pairs work of `analyze` on the GPU. This header compiles with no CUDA installed.

#include <memory>

#include "analysis/lags/peak_finder.hpp"
#include "analysis/model/task_runner.hpp"
#include "analysis/synchrony/tile_counter.hpp"
#include "core/job.hpp"
#include "cuda/runtime/card.hpp"

namespace spikemine::gpu {

std::unique_ptr<analysis::peak_finder> make_peak_finder(const event_stream& spikes, device& on, job& host);

std::unique_ptr<analysis::tile_counter> make_tile_counter(const analysis::tiled_well& tiled, device& on,
                                                          const job& host);

std::unique_ptr<analysis::model::task_runner> make_task_runner(device& on, const job& host);

}  // namespace spikemine::gpu
