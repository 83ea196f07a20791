#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace prospect {
namespace {

/// A failure to show progress is no reason to stop the work.
void emit(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

Console::Console() : terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::note(const std::string& text) {
  if (!quiet_) error(text);
}

void Console::error(const std::string& text) { show("prospect: " + text + '\n'); }

void Console::show(const std::string& text) {
  clear();
  emit(text);
}

void Console::clear() {
  if (std::exchange(bar_shown_, false)) emit("\r\x1B[K");
}

void Console::progress(std::string_view what, Index done, Index total, std::string_view detail,
                       bool always) {
  if (quiet_) return;
  const auto now = Clock::now();
  const bool first = what != what_ || done < last_done_;
  if (first) {
    what_ = what;
    first_done_ = done;
    began_ = shown_ = now;
  }
  last_done_ = done;
  const bool last = done >= total && total > 0;
  const double spent = std::chrono::duration<double>(now - began_).count();
  const double silent = std::chrono::duration<double>(now - shown_).count();
  // A log gets a line after 2 s, and ever fewer: in the end one a minute.
  const double interval = terminal_ ? 0.1 : std::clamp(spent / 3, 2.0, 60.0);
  const bool due = always ? first || last || silent >= interval || (terminal_ && !bar_shown_)
                          : !last && spent >= 1 && silent >= interval;
  if (last) clear();
  if (!due) return;
  shown_ = now;

  std::string text =
      total > 0 ? fmt::format("{} {}/{}", what, done, total) : fmt::format("{} {}", what, done);
  if (!detail.empty()) text += fmt::format(", {}", detail);
  if (done < total && done > first_done_) {
    const double rate = static_cast<double>(done - first_done_) / spent;
    text += fmt::format(", {} left", clock_time(static_cast<double>(total - done) / rate));
  }
  if (!terminal_ || last) return note(text);
  constexpr Index kCells = 20;
  const std::string filled(total > 0 ? kCells * done / total : 0, '#');
  emit('\r' + fmt::format("[{:.<{}}] {}", filled, kCells, text).substr(0, terminal_width() - 1) +
       "\x1B[K");
  bar_shown_ = true;
}

}  // namespace prospect
