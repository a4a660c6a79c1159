#include "datasets/live/replay.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

#include <spikemine/error.hpp>

#include "core/time_text.hpp"

namespace spikemine::datasets {
namespace {

class recording_source final : public live_source {
 public:
  explicit recording_source(recording spikes) : spikes_(std::move(spikes)) {}

  bool next(live_batch& batch) override {
    constexpr std::size_t batch_spikes = 4096;
    if (done_ == 0) batch.new_channels.assign(spikes_.channels().begin(), spikes_.channels().end());
    const std::size_t end = std::min(done_ + batch_spikes, spikes_.size());
    batch.times.assign(spikes_.times().begin() + done_, spikes_.times().begin() + end);
    batch.ids.assign(spikes_.channel_ids().begin() + done_, spikes_.channel_ids().begin() + end);
    batch.is_live = false;
    done_ = end;
    return done_ < spikes_.size();
  }

 private:
  recording spikes_;
  std::size_t done_ = 0;
};

class paced_source final : public live_source {
 public:
  paced_source(std::unique_ptr<live_source> finished, double speed) : finished_(std::move(finished)), speed_(speed) {}

  bool next(live_batch& batch) override {
    if (done_ == ahead_.times.size()) {
      ahead_ = {};
      done_ = 0;
      has_more_ = finished_->next(ahead_);
      batch.new_channels = std::move(ahead_.new_channels);
      if (ahead_.times.empty()) return has_more_;
    }
    if (!origin_) {
      origin_ = ahead_.times[0];
      since_origin_.lap();
    }
    const std::chrono::duration<double> until_due(due_seconds(ahead_.times[done_]) - since_origin_.seconds());
    std::this_thread::sleep_for(std::min<std::chrono::duration<double>>(until_due, longest_wait));

    const double now = since_origin_.seconds();
    for (; done_ < ahead_.times.size() && due_seconds(ahead_.times[done_]) <= now; ++done_) {
      batch.times.push_back(ahead_.times[done_]);
      batch.ids.push_back(ahead_.ids[done_]);
    }
    if (done_ == ahead_.times.size()) return has_more_;
    batch.clock = std::min(*origin_ + static_cast<tick>(now * speed_ * second), ahead_.times[done_]);
    return true;
  }

  void flush_warnings() override { finished_->flush_warnings(); }

 private:
  double due_seconds(tick time) const { return in_seconds(time - *origin_) / speed_; }

  std::unique_ptr<live_source> finished_;
  double speed_;
  live_batch ahead_;
  std::size_t done_ = 0;
  bool has_more_ = true;
  std::optional<tick> origin_;
  stopwatch since_origin_;
};

bool has_own_header(const std::string& path) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return false;
  std::string head(32, '\0');
  std::ifstream(path).read(head.data(), std::ssize(head));
  return head.starts_with("time_s,channel\n") || head.starts_with("time_s,channel,well\n");
}

}  // namespace

std::unique_ptr<live_source> source_of(recording spikes) {
  return std::make_unique<recording_source>(std::move(spikes));
}

std::optional<recording> channels_if_streamable(const std::string& path, const read_options& options, tick max_lateness,
                                                const std::stop_token& stop) {
  if (options.keep != selection() || !options.format.empty() || !options.columns.empty() || !has_own_header(path))
    return std::nullopt;
  bool is_clean = true;
  const auto table = follow_table(path, options, [&](std::string_view) { is_clean = false; }, at_end_of_file::stop);
  std::vector<channel> channels;
  tick newest = -max_time;
  for (bool has_more = true; has_more && is_clean;) {
    if (stop.stop_requested()) throw interrupted();
    live_batch batch;
    has_more = table->next(batch);
    channels.insert(channels.end(), batch.new_channels.begin(), batch.new_channels.end());
    for (const tick time : batch.times) {
      is_clean = is_clean && time >= newest - max_lateness;
      newest = std::max(newest, time);
    }
  }
  if (!is_clean || channels.empty()) return std::nullopt;
  return recording(std::move(channels), {}, {});
}

std::unique_ptr<live_source> paced(std::unique_ptr<live_source> finished, double speed) {
  return std::make_unique<paced_source>(std::move(finished), speed);
}

}  // namespace spikemine::datasets
