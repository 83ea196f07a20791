// Writes notes, errors and progress to standard error.
#pragma once

#include <mutex>
#include <thread>

#include "cli/progress.hpp"

namespace prospect {

class Console {
 public:
  Console() = default;
  /// Makes a console that passes its notes to `receiver` instead of writing them.
  explicit Console(Notes receiver) : receiver_(std::move(receiver)) {}
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { stop_progress(); }

  void set_quiet(bool quiet) { quiet_ = quiet; }

  /// Writes a line that starts with "prospect: ", unless the console is quiet.
  void note(const std::string& text);
  Notes notes() {
    return [this](const std::string& text) { note(text); };
  }

  /// Writes a line that starts with "prospect: ", even if the console is quiet.
  void error(const std::string& text);

  /// Writes the text unchanged, even if quiet. If it ends within a line, as a prompt does, no
  /// progress is shown until more is reported.
  void show(const std::string& text);

  /// Between these calls a thread shows the progress, unless the console is quiet, so that it
  /// appears during one long task too. It rewrites one line of a terminal, or adds lines to a log.
  void start_progress();
  void stop_progress();

  /// Records how far a step is: see Progress::report().
  void progress(std::string_view what, Index done = 0, Index total = 0,
                std::string_view detail = {});

  /// Takes the progress line off the screen for as long as the lock is held. Standard output may be
  /// the same screen, so whatever writes to either must hold this lock.
  static std::unique_lock<std::mutex> hold_screen();

 private:
  /// Writes the progress line if one is due. The caller must hold the screen's mutex.
  void draw();

  Notes receiver_;
  bool quiet_ = false;
  std::optional<Progress> progress_;  ///< It is empty while a prompt waits for its answer.
  std::jthread progress_thread_;
};

}  // namespace prospect
