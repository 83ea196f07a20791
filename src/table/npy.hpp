// NumPy's .npy files.
#pragma once

#include "base/matrix.hpp"

namespace prospect {

/// An array of one or two dimensions, of any real type, byte order and storage order. A list
/// becomes one column. Throws InputError.
Matrix read_npy(const std::string& path);

/// As 64-bit floats; with `as_list`, of one dimension.
void write_npy(const std::string& path, const MatrixView& values, bool as_list = false);

}  // namespace prospect
