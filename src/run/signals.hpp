// Signals and the time limit become requests to stop. They belong to the process, so they write to
// one token, which the program's main thread obeys. A caller of the library never meets any of
// this.
#pragma once

#include "base/stop.hpp"

namespace prospect {

/// Returns the token that signals and the time limit write to.
const CancelToken& program_token();

/// Installs handlers by which TERM, INT, HUP and ALRM ask for Stop::kNow, and USR1 for `on_usr1`.
void catch_stop_signals(Stop on_usr1);

/// Sets the time limit: an ALRM comes after this many seconds.
void stop_after(double seconds);

/// Returns the seconds until the time limit, or infinity if there is none.
double seconds_left();

}  // namespace prospect
