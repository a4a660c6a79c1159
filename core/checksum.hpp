#pragma once

#include <optional>
#include <span>
#include <string>

#include <spikemine/recording.hpp>

#include "core/job.hpp"

namespace spikemine {

/// SHA-256 in hexadecimal.
std::string sha256_of_text(std::string_view text);

/// Of the files' bytes, one after another. Nothing if one is missing or, like a pipe, cannot be read again.
std::optional<std::string> sha256_of_files(std::span<const std::string> paths, const job& host);

/// Of the times and channel numbers.
std::string sha256_of_spikes(const recording& spikes);

}  // namespace spikemine
