#pragma once

#include <string>

#include "base/basics.hpp"

namespace prospect {

/// An exception as a message and an exit code, so that it can be sent to the master and reported.
struct Failure {
  static constexpr int kBadInput = 2;
  static constexpr int kStopped = 75;

  Index task = 0;  ///< The task that threw, or -1 for a failure that outranks those of all tasks.
  int status = 1;  ///< The program's exit code: kBadInput, kStopped, or 1 for anything else.
  std::string message;

  /// Returns the exception that is being handled, as a failure of `task`. Call it in a catch block.
  static Failure current(Index task);
  /// Throws InputError, Cancelled or std::runtime_error, according to the status.
  [[noreturn]] void raise() const;

  void fields(auto& archive) { archive(task, status, message); }
};

}  // namespace prospect
