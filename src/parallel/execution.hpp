#pragma once

#include "base/stop.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Puts a Runtime into effect for the length of one public call: its token is obeyed, and its ranks
/// or threads do the work. Without a token of its own, the call obeys the calling thread's. The
/// token is polled only during real work, so a state that is already fitted can still be saved
/// after a request to stop.
class Execution {
 public:
  explicit Execution(const Runtime& runtime)
      : scope_(runtime.cancel ? StopScope::level_of(*runtime.cancel) : StopScope::current()),
        threads_(runtime.threads),
        ranks_(runtime.ranks) {
    threads_.set_progress(runtime.progress);
  }

  Dispatcher& dispatcher() { return ranks_ != nullptr ? *ranks_ : threads_; }

 private:
  StopScope scope_;
  Dispatcher threads_;  ///< Does the work if the Runtime has no ranks.
  Dispatcher* ranks_;
};

}  // namespace prospect
