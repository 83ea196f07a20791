// Writes notes, errors and progress to standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear(); }

  void set_quiet(bool quiet) { quiet_ = quiet; }

  /// Writes a line that starts with "prospect: ", unless the console is quiet.
  void note(const std::string& text);
  Notes notes() {
    return [this](const std::string& text) { note(text); };
  }

  /// Writes such a line even if the console is quiet.
  void error(const std::string& text);
  void show(const std::string& text);  ///< Writes the text unchanged, even if quiet.

  /// Draws a bar with the time left on a terminal, and writes a line now and then to a log. Work
  /// that takes under a second shows nothing, unless `always`; then its first and last states are
  /// logged too. A total of 0 is unknown.
  void progress(std::string_view what, Index done, Index total, std::string_view detail = {},
                bool always = false);

  /// Takes the bar off the screen, so that something else can be written.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_;
  bool quiet_ = false;
  bool bar_shown_ = false;
  std::string what_;
  Index first_done_ = 0;
  Index last_done_ = 0;
  Clock::time_point began_;
  Clock::time_point shown_;
};

}  // namespace prospect
