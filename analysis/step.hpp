#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/activity.hpp"
#include "analysis/lags/correlograms.hpp"
#include "analysis/well.hpp"

namespace spikemine::analysis {

namespace model {
class task_runner;
struct modelled_well;
}  // namespace model

/// Where the work on all pairs of channels is done.
struct counting_device {
  /// Told, once and first, about how long the host's threads would take. Answers whether they will do the work.
  std::function<bool(double seconds)> expect;
  std::function<std::unique_ptr<peak_finder>(const event_stream&)> finder_for;
  tile_counter_maker tile_counter_for;
  std::shared_ptr<model::task_runner> tasks;
};

/// What a step has while it works on one well.
class step_context {
 public:
  step_context(const well& culture, const analysis_options& options, const counting_device& device, job& host,
               bool is_control = false)
      : culture_(culture), options_(options), device_(device), host_(host), is_control_(is_control) {}

  const well& culture() const { return culture_; }
  const analysis_options& options() const { return options_; }
  const counting_device& device() const { return device_; }
  job& host() const { return host_; }
  /// Whether the well is a shifted copy, of which only the numbers of findings are wanted.
  bool is_control() const { return is_control_; }

  /// Counted for the first step that asks. Null if the well has no pair of channels, or its grid no delay, to search.
  const correlograms* lags();

  /// Sought for the first step that asks; none if `lags` is null. They have no doubts yet.
  const sequence_search& sequences();

  /// Fitted for the first step that asks. Null if `lags` is, or if the well's links come from the window test.
  const model::modelled_well* modelled();

  /// The electrodes and their bursts, found for the first step that asks. Steps add their own results.
  const std::shared_ptr<well_activity>& activity();

  /// `{}` in the message becomes " in " and the wells that gave it, or nothing for a single culture.
  void warn(std::string_view message) { warnings_.emplace_back(message); }
  std::span<const std::string> warnings() const { return warnings_; }

 private:
  const well& culture_;
  const analysis_options& options_;
  const counting_device& device_;
  job& host_;
  bool is_control_;
  std::optional<correlograms> lags_;
  std::optional<sequence_search> sequences_;
  std::shared_ptr<const model::modelled_well> modelled_;
  std::shared_ptr<well_activity> activity_;
  std::vector<std::string> warnings_;
};

/// One analysis of a well. It needs no other to have run.
struct step {
  /// As --only takes it.
  std::string_view name;
  /// Raise it with any change to the step's results, so that a batch does not resume with the old ones.
  int revision = 1;
  /// About how long one thread takes for the work that a GPU could do. Steps that name one function share that work.
  double (*device_seconds)(const well&, const analysis_options&) = nullptr;
  /// Whether --controls repeats it.
  bool has_controls = false;
  void (*run)(step_context&, well_findings&) = nullptr;
};

/// In the order in which they run.
std::span<const step> all_steps();

/// Those that `analysis_options::only` asks for.
std::vector<step> steps_for(const analysis_options& options);

bool runs(const analysis_options& options, std::string_view step_name);

}  // namespace spikemine::analysis
