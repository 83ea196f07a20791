#pragma once

#include <string>

#include "base/matrix.hpp"

namespace prospect {

/// Checksums that see what a table says, not how it was saved.
std::string fingerprint(const MatrixView& values);
std::string fingerprint(const Rows& numbers);  ///< Empty if there are none.

}  // namespace prospect
