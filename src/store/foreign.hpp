// This reads arrays from HDF5 files that anyone may have written.
#pragma once

#include <optional>
#include <string>

#include "base/matrix.hpp"

namespace prospect {

struct ForeignArray {
  Matrix values;             ///< They are as stored; a list becomes one column.
  bool from_matlab = false;  ///< MATLAB stores the transpose of the array that its user sees.
  /// If a source of a virtual dataset cannot be found, this names it as "file:dataset". HDF5
  /// silently gives the fill value in its place.
  std::string missing_source{};
};

/// Returns the dataset of that name, if there is one. It may have one or two dimensions and any
/// numeric type. Throws InputError.
std::optional<ForeignArray> read_dataset(const std::string& path, const std::string& name);

}  // namespace prospect
