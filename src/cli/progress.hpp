// Decides what the progress line says, and when it is due. It reads no clock and writes nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/basics.hpp"

namespace prospect {

/// Progress follows the open steps of a command. A step that begins while another is open is a part
/// of it, as a fit is a part of buying labels. Each `now` is in seconds on one monotonic clock.
class Progress {
 public:
  /// No line is due in the first seconds after `now`.
  Progress(bool terminal, double now) : terminal_(terminal), began_(now), shown_(now) {}

  /// Records how far the step `what` is, and closes the steps nested in it. The step itself closes
  /// once `done` reaches `total`. A total of 0 means that it is unknown.
  void report(std::string_view what, Index done, Index total, std::string_view detail, double now);

  /// Returns the line if one is due: always on a terminal, and for a log ever more rarely, in the
  /// end once a minute. The time left is that of the outermost step, at its mean pace so far.
  std::optional<std::string> line(double now);

 private:
  struct Step {
    std::string what;
    Index first_done;  ///< The first `done` reported, from which the pace is measured.
    double began;
    Index done;
    double advanced;  ///< The time at which `done` last rose.
    Index total = 0;
    std::string detail{};

    [[nodiscard]] std::string count() const;
  };

  bool terminal_;
  double began_;
  double shown_;             ///< The time at which the last line was due.
  std::vector<Step> steps_;  ///< The open steps, outermost first.
};

}  // namespace prospect
