#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <utility>

#include "parallel/meter.hpp"

namespace prospect {
namespace {

/// The state of standard error, which all Consoles share. The mutex also guards their Progress.
struct Screen {
  std::mutex mutex;
  bool terminal = isatty(STDERR_FILENO) != 0;
  bool line_shown = false;  ///< Whether a progress line is on the terminal, and needs erasing.
};

Screen& screen() {
  static Screen one;
  return one;
}

/// Writes to standard error. A failure is ignored, as it is no reason to stop the work.
void emit(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

void Console::note(const std::string& text) {
  if (receiver_) return receiver_(text);
  if (!quiet_) error(text);
}

void Console::error(const std::string& text) { show("prospect: " + text + '\n'); }

void Console::show(const std::string& text) {
  const auto held = hold_screen();
  emit(text);
  if (!text.ends_with('\n')) progress_.reset();
}

std::unique_lock<std::mutex> Console::hold_screen() {
  std::unique_lock lock(screen().mutex);
  if (std::exchange(screen().line_shown, false)) emit("\r\x1B[K");
  return lock;
}

void Console::start_progress() {
  if (quiet_) return;
  progress_.emplace(screen().terminal, wall_seconds());
  progress_thread_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any pause;
    std::unique_lock lock(screen().mutex);
    const auto stopped = [&] { return stop.stop_requested(); };
    while (!pause.wait_for(lock, stop, std::chrono::milliseconds(200), stopped)) draw();
  });
}

void Console::stop_progress() {
  progress_thread_ = {};
  hold_screen();
}

void Console::progress(std::string_view what, Index done, Index total, std::string_view detail) {
  const double now = wall_seconds();
  const std::lock_guard lock(screen().mutex);
  if (!progress_) progress_.emplace(screen().terminal, now);
  progress_->report(what, done, total, detail, now);
}

void Console::draw() {
  const auto line = progress_ ? progress_->line(wall_seconds()) : std::nullopt;
  if (!line) return;
  emit(screen().terminal ? '\r' + line->substr(0, terminal_width() - 1) + "\x1B[K"
                         : "prospect: " + *line + '\n');
  screen().line_shown = screen().terminal;
}

}  // namespace prospect
