// Requests to stop, from a signal or a time limit. There is one such state for the process.
#pragma once

#include <stdexcept>

namespace prospect {

enum class Stop {
  kNone,
  kSoon,  ///< Start nothing new, but let what is running finish.
  kNow,
};

/// Thrown where work is broken off. All that was saved can be resumed.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("stopped; the same command goes on from the checkpoint") {}
};

/// From now on TERM, INT and HUP ask for kNow, and USR1 for `on_usr1`. With `interrupting`, they
/// also end a read that is waiting.
void catch_stop_signals(Stop on_usr1, bool interrupting = false);

/// Asks for kNow after this long.
void stop_after(double seconds);

/// Until then; infinite if there is no limit.
double seconds_left();

/// A request is never taken back or weakened.
void request_stop(Stop stop);
Stop stop_requested();

inline void throw_if_stopped() {
  if (stop_requested() == Stop::kNow) throw Cancelled();
}

}  // namespace prospect
