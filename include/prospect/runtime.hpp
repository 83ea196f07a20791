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

/// Breaks off long calls from outside. Copies of a token share one flag.
class CancelToken {
 public:
  /// Makes every call that has work to do under this token throw Cancelled soon, until reset().
  /// It is safe on any thread and in a signal handler.
  void cancel() const noexcept { *level_ = kCancelled; }

  /// Lets calls run again.
  void reset() const noexcept { *level_ = 0; }

  [[nodiscard]] bool cancelled() const noexcept { return *level_ == kCancelled; }

 private:
  friend class StopScope;
  static constexpr int kCancelled = 2;

  std::shared_ptr<std::atomic<int>> level_ = std::make_shared<std::atomic<int>>(0);
};

/// The threads or ranks that a Learner works on, and the caller's means to watch and stop it.
struct Runtime {
  /// The number of threads to work on. With 0, every core that the process may use takes part.
  int threads = 0;

  /// Receives each remark that is meant for the user, once. The library itself never prints.
  std::function<void(const std::string& note)> notes{};

  /// This is called on the calling thread as the tasks of a long step finish.
  std::function<void(std::string_view step, std::int64_t done, std::int64_t total)> progress{};

  /// If this is set, cancelling the token breaks off the Learner's and its Models' calls.
  std::optional<CancelToken> cancel{};

  /// The MPI ranks to work on, as run_on_ranks() in program.hpp provides them. If this is set, it
  /// takes the place of `threads` and `progress`, and must outlive every Learner and Model.
  Dispatcher* ranks = nullptr;
};

}  // namespace prospect
