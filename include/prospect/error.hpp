// The exceptions that prospect throws on purpose.
//
//   try {
//     learner.tell(answers);
//   } catch (const prospect::InputError& error) {
//     std::cerr << error.what() << '\n';  // The learner is as it was.
//   }
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace prospect {

/// A fault in what the caller gave. The message says where, what was found and what would work.
/// It names an option as the command line does: `--cost-fp` is Options::costs.false_positive.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// Returns the message with each option written as `spell` returns it, for a front end that has
  /// other names for them. `spell` gets the name without its dashes, such as "cost-fp". The user's
  /// own text, which a message always puts in single quotes, is left alone.
  [[nodiscard]] std::string message(
      const std::function<std::string(std::string_view)>& spell) const;
};

/// Thrown by a call that was broken off through its CancelToken.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

}  // namespace prospect
