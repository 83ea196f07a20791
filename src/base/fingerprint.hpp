// Checksums by which a checkpoint recognises its inputs. They depend on the values alone, and not
// on how a file stored them.
#pragma once

#include <string>

#include "base/matrix.hpp"

namespace prospect {

/// Returns the table's size and the CRC-64 of its values, as text. -0 counts as 0.
std::string fingerprint(const MatrixView& values);
/// Returns the count and the CRC-64 of the numbers, or "" if there are none.
std::string fingerprint(const Rows& numbers);

}  // namespace prospect
