#pragma once

#include <span>

#include "api/episodes_json.hpp"
#include "cli/invocation.hpp"
#include "core/job.hpp"

namespace spikemine::cli {

/// The columns well, episode, size and count.
void write_episodes_csv(invocation& call, const counted_episodes& episodes, job& host);

/// The member `episodes`.
void write_episodes_json(json_writer& json, const counted_episodes& episodes, job& host);

/// Those that are `shown`, for a person, and how many are not.
void write_episodes_table(invocation& call, const counted_episodes& episodes, std::span<const std::size_t> shown);

}  // namespace spikemine::cli
