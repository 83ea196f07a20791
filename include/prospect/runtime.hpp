// Where a Learner does its work, and how it reports on it. None of this changes a result.
//
//   prospect::CancelToken token;  // Another thread, or a signal handler, may call token.cancel().
//   const prospect::Runtime runtime{
//       .threads = 4,
//       .notes = [](const std::string& note) { std::cerr << note << '\n'; },
//       .cancel = token};
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace prospect {

class Dispatcher;

/// Lets another thread or a signal handler cancel long calls. Copies of a token share one flag.
class CancelToken {
 public:
  /// Makes running and later calls under this token throw Cancelled, until reset(). A call that has
  /// no real work to do may still succeed. This is safe on any thread and in a signal handler.
  void cancel() const noexcept { *level_ = kCancelled; }

  /// Clears the cancellation, so that calls can run again.
  void reset() const noexcept { *level_ = 0; }

  [[nodiscard]] bool cancelled() const noexcept { return *level_ == kCancelled; }

 private:
  friend class StopScope;
  static constexpr int kCancelled = 2;

  std::shared_ptr<std::atomic<int>> level_ = std::make_shared<std::atomic<int>>(0);
};

/// The threads or MPI ranks that a Learner works on, and the caller's means to watch and stop it.
struct Runtime {
  /// The number of threads to work on. The default, 0, uses every core available to the process.
  int threads = 0;

  /// Receives warnings and other remarks for the user, each distinct text once. The library itself
  /// never prints.
  std::function<void(const std::string& note)> notes{};

  /// Receives the progress of a long step as its tasks finish. It is called on the thread that
  /// called the Learner.
  std::function<void(std::string_view step, std::int64_t done, std::int64_t total)> progress{};

  /// If this is set, cancelling the token stops the calls of the Learner and of its Models.
  std::optional<CancelToken> cancel{};

  /// The MPI ranks to work on, which run_on_ranks() in program.hpp provides. If this is set,
  /// `threads` and `progress` are ignored. It must outlive every Learner and Model that uses it.
  Dispatcher* ranks = nullptr;
};

}  // namespace prospect
