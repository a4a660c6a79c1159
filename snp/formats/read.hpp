#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/job.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

/// Gives the text of a file, as UTF-8 without a byte-order mark.
using text_loader = std::function<std::string(const std::string& path)>;

std::vector<std::string> readable_formats();

/// If this is one of the files of the matrix format, those that are read: M, C0 and the rules.
std::vector<std::string> matrix_files(const std::string& path, std::string_view format);

/// Reads a model in one of `readable_formats`; without a format, in the one that the file shows.
network read_network(const std::string& path, std::string_view format, const text_loader& load, const job& host,
                     const std::map<std::string, double>& parameters = {});

}  // namespace spikemine::snp
