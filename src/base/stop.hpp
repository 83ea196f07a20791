// Requests to stop. Each thread obeys one CancelToken at a time, which a StopScope sets: the
// program's, which signals and the time limit write to, or that of the Learner being called. Long
// loops can therefore poll without being passed a token, and one token's request affects no other.
#pragma once

#include <atomic>

#include "prospect/error.hpp"
#include "prospect/runtime.hpp"

namespace prospect {

/// How urgently work should stop. A token holds one of these as its level.
enum class Stop {
  kNone,
  kSoon,  ///< Start no new oracle call, but let those that are running finish.
  kNow,   ///< The token is cancelled.
};

/// Makes the calling thread obey a token until the scope ends.
class StopScope {
 public:
  using Level = std::atomic<int>;

  /// The token must outlive the scope.
  explicit StopScope(const CancelToken& token) : StopScope(level_of(token)) {}

  /// Makes this thread obey the same token as another, given what current() returned there.
  explicit StopScope(Level* level);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

  /// Returns the level that the calling thread obeys, or null outside any scope.
  static Level* current();

  /// Returns the level that a token holds.
  static Level* level_of(const CancelToken& token) {
    static_assert(CancelToken::kCancelled == static_cast<int>(Stop::kNow));
    return token.level_.get();
  }

 private:
  Level* outer_;
};

/// Raises a level, by default the calling thread's, and never lowers it. It is safe in a signal
/// handler.
void request_stop(Stop stop, StopScope::Level* level = StopScope::current());

/// Returns the level of the calling thread's token, or kNone outside any scope.
Stop stop_requested();

/// Throws Cancelled if the calling thread's token is cancelled. A loop that can run for a second
/// calls this, and it costs two loads.
inline void throw_if_stopped() {
  if (stop_requested() == Stop::kNow) throw Cancelled();
}

}  // namespace prospect
