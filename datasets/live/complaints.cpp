#include "datasets/live/complaints.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace spikemine::datasets {

void complaints::add(std::string message, std::uint64_t count) {
  total_ += count;
  unreported_ = std::move(message);
  poll();
}

void complaints::poll() {
  constexpr std::uint64_t prompt_reports = 10;
  if (!unreported_.empty() && (reports_ < prompt_reports || since_report_.seconds() >= 1)) flush();
}

void complaints::flush() {
  if (unreported_.empty()) return;
  ++reports_;
  since_report_.lap();
  warn_(fmt::format("{} ({} so far)", std::exchange(unreported_, {}), counted(total_, noun_)));
}

}  // namespace spikemine::datasets
