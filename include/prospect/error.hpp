// The exceptions by which prospect reports bad input and cancellation.
//
//   try {
//     learner.tell(answers);
//   } catch (const prospect::InputError& error) {
//     std::cerr << error.what() << '\n';  // The learner is unchanged.
//   }
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace prospect {

/// Thrown when the caller's data or options are not valid. The message says where the fault is,
/// what was found and what would work. It names an option as the command line does: `--cost-fp` is
/// Options::costs.false_positive.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// Returns what() with each option name replaced by the result of `spell`, for a front end that
  /// has other names for the options. `spell` receives the name without its leading dashes, such as
  /// "cost-fp". Messages put the user's own text in single quotes, and that text is left alone.
  [[nodiscard]] std::string message(
      const std::function<std::string(std::string_view)>& spell) const;
};

/// Thrown by a call whose CancelToken (runtime.hpp) was cancelled.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

}  // namespace prospect
