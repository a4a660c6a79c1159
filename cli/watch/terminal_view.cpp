#include "cli/watch/terminal_view.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::cli {
namespace {

constexpr std::chrono::milliseconds between_drawings{200};

using screen_lines = std::vector<std::string>;

std::string in_bold(std::string_view text) { return fmt::format("\033[1m{}\033[m", text); }

std::string clock_text(tick time) { return fmt::format("{:.1f} s", in_seconds(time)); }

std::string change_of(const shown_episode& shown) {
  if (shown.previous_count == 0) return "new";
  const auto change = static_cast<std::int64_t>(shown.count - shown.previous_count);
  return change == 0 ? "" : fmt::format("{:+}", change);
}

void add_heading(screen_lines& lines, std::string_view first, std::string_view second, std::string_view title) {
  lines.emplace_back();
  lines.push_back(in_bold(fmt::format("{:>8}  {:>9}  {}", first, second, title)));
}

void add_row(screen_lines& lines, const shown_episode& shown, std::string_view second) {
  lines.push_back(fmt::format("{:>8}  {:>9}  {}", with_commas(shown.count), second, printable(shown.name())));
}

/// A warning's advice is at its end, so it is folded and not cut.
void add_folded(screen_lines& lines, std::string_view text, std::size_t width) {
  while (!text.empty()) {
    const std::size_t end = text.size() <= width ? text.size() : std::min(text.rfind(' ', width), text.size());
    lines.push_back(fmt::format("\033[33m{}\033[m", text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

/// With at most `rows` rows in the list of leading episodes, and a third of that in the others.
screen_lines lines_of(const board_summary& now, const std::string& title, std::size_t rows, std::size_t width) {
  const auto first = [](const auto& all, std::size_t most) { return std::span(all).first(std::min(all.size(), most)); };
  const std::size_t few = (rows + 2) / 3;
  screen_lines lines{in_bold(title) + (now.clock ? fmt::format("  {}  {} spikes/s  {}", clock_text(*now.clock),
                                                               with_commas(std::llround(now.spikes_per_second)),
                                                               counted(now.channels, "channel"))
                                                 : "  waiting for spikes")};
  if (const window_digest* const window = now.window.get()) {
    lines.push_back(fmt::format("{} to {}: {}, mined in {:.1f} ms", clock_text(window->times.from),
                                clock_text(window->times.to), counted(window->frequent, "frequent episode"),
                                window->mining_seconds * 1000));
    add_heading(lines, "count", "change", "leading");
    for (const shown_episode& each : first(window->leading, rows)) add_row(lines, each, change_of(each));
    if (window->leading.empty()) lines.push_back(fmt::format("{:21}no sequence reaches --min-count", ""));
    for (const auto& [name, changes] : {std::pair{"new", &window->arrived}, std::pair{"gone", &window->gone}}) {
      if (!changes->empty()) add_heading(lines, "count", "at", name);
      for (const shown_episode& each : first(*changes, few)) add_row(lines, each, clock_text(each.time));
    }
  }
  if (!now.triggers.empty()) add_heading(lines, "total", "last", "triggers");
  for (const shown_episode& each : first(now.triggers, rows))
    add_row(lines, each, each.count == 0 ? "" : clock_text(each.time));
  if (now.warning_count > 0) {
    lines.emplace_back();
    lines.push_back(in_bold(counted(now.warning_count, "warning")));
  }
  for (const std::string& each : first(now.warnings, few)) add_folded(lines, printable(each), width);
  return lines;
}

}  // namespace

terminal_view::terminal_view(const watch_board& board, output_file& terminal)
    : board_(board), terminal_(terminal), thread_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        try {
          for (std::condition_variable_any stopped; !stop.stop_requested();) {
            draw();
            stopped.wait_for(lock, stop, between_drawings, [] { return false; });
          }
          draw();
        } catch (const error&) {
          return;  // the terminal is gone, and the record and the page go on without it
        }
      }) {}

void terminal_view::draw() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0) size = {.ws_row = 24, .ws_col = 80};
  const board_summary now = board_.summary();
  screen_lines lines;
  for (std::size_t rows = 12; rows > 0 && (lines.empty() || lines.size() >= size.ws_row); --rows)
    lines = lines_of(now, board_.title(), rows, size.ws_col);
  lines.resize(std::min<std::size_t>(lines.size(), size.ws_row - 1));

  // Long lines are cut by the terminal, which knows how wide each character is, so each takes one row.
  std::string frame = lines_drawn_ > 0 ? fmt::format("\r\033[{}A", lines_drawn_) : "";
  frame += "\033[?7l";
  for (const std::string& line : lines) frame.append("\033[K").append(line).push_back('\n');
  terminal_.write(frame + "\033[?7h\033[J");
  terminal_.flush();
  lines_drawn_ = lines.size();
}

}  // namespace spikemine::cli
