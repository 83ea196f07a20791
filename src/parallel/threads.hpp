// Runs one function on several threads at once.
#pragma once

#include <functional>

namespace prospect {

/// Calls `body(true)` on this thread while up to `threads - 1` others each call `body(false)`, and
/// returns when all those calls have. `body` must not throw.
///
/// The calling thread must be able to do the whole work: another thread takes no part if it wakes
/// only after `body(true)` has returned, or if the system refuses to create it. The other threads
/// sleep between calls and last as long as the calling thread, because a step of a run makes many
/// calls, and creating dozens of threads for each would take longer than a small job does.
void run_on_threads(int threads, const std::function<void(bool is_caller)>& body);

}  // namespace prospect
