// Waiting without spinning, where there is nothing to block on.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

namespace prospect {

/// Paces a polling loop. It sleeps for a sixteenth of the time waited so far and at most 5 ms, so a
/// wait is overshot by about 6% and a long one costs next to no CPU.
class Backoff {
 public:
  void pause() {
    using std::chrono::microseconds;
    const Clock::time_point now = Clock::now();
    if (!since_) since_ = now;
    const Clock::duration waited = now - *since_;
    if (waited < microseconds(100)) return std::this_thread::yield();  // No sleep is this short.
    std::this_thread::sleep_for(std::min<Clock::duration>(waited / 16, microseconds(5000)));
  }

  /// Starts a new wait. Call it whenever the loop has made progress.
  void reset() { since_.reset(); }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Clock::time_point> since_;
};

}  // namespace prospect
