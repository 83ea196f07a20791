// NumPy's .npy files.
#pragma once

#include "store/foreign.hpp"

namespace prospect {

/// Returns whether the file starts as a .npy file does.
bool is_npy(const std::string& path);

/// Reads an array of one or two dimensions, of any real type, byte order and storage order. A list
/// becomes one column. Throws InputError.
Matrix read_npy(const std::string& path, ArraySlice rows = {});

/// Writes the values as 64-bit floats. With `as_list`, the array has one dimension.
void write_npy(const std::string& path, const MatrixView& values, bool as_list = false);

}  // namespace prospect
