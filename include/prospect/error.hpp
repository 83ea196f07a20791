#pragma once

#include <stdexcept>

namespace prospect {

/// A fault in what the caller gave. The message says where, what was found and what would work.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace prospect
