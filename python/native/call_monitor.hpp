// Python makes each long call on a thread of its own, and follows it through a CallMonitor.
#pragma once

#include <mutex>

#include "cli/progress.hpp"
#include "parallel/meter.hpp"
#include "prospect/runtime.hpp"

namespace prospect::python {

/// A CallMonitor collects notes and progress from any thread, without the GIL, and can cancel the
/// work. It must be owned by a shared_ptr.
class CallMonitor : public std::enable_shared_from_this<CallMonitor> {
 public:
  explicit CallMonitor(int threads) : threads_(threads) {}

  /// Returns a Runtime that reports here, and keeps the CallMonitor alive.
  Runtime runtime() {
    const std::shared_ptr<CallMonitor> self = shared_from_this();
    const auto note = [self](const std::string& text) {
      const std::lock_guard lock(self->mutex_);
      self->notes_.push_back(text);
    };
    const auto report = [self](std::string_view step, Index done, Index total) {
      const std::lock_guard lock(self->mutex_);
      self->progress_.report(step, done, total, {}, wall_seconds());
    };
    return {.threads = threads_, .notes = note, .progress = report, .cancel = token_};
  }

  /// Clears the cancellation and the progress, before a new call.
  void start() {
    const std::lock_guard lock(mutex_);
    token_.reset();
    progress_ = {true, wall_seconds()};
  }

  void cancel() const { token_.cancel(); }

  /// Returns the line of progress, once the call has lasted a few seconds.
  std::optional<std::string> line() {
    const std::lock_guard lock(mutex_);
    return progress_.line(wall_seconds());
  }

  /// Returns the notes that have come since this was last called.
  std::vector<std::string> take_notes() {
    const std::lock_guard lock(mutex_);
    return std::exchange(notes_, {});
  }

 private:
  int threads_;
  CancelToken token_;
  std::mutex mutex_;
  std::vector<std::string> notes_;
  Progress progress_{true, wall_seconds()};
};

}  // namespace prospect::python
