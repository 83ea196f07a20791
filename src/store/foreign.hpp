// Arrays in HDF5 files that anyone may have written.
#pragma once

#include <optional>
#include <string>

#include "base/matrix.hpp"

namespace prospect {

struct ForeignArray {
  Matrix values;             ///< As stored. A list becomes one column.
  bool from_matlab = false;  ///< MATLAB stores the transpose of the array that its user sees.
  /// A source of a virtual dataset that cannot be found, as "file:dataset", or else empty. HDF5
  /// silently gives the fill value in its place.
  std::string missing_source{};
};

/// The dataset of that name, if there is one: of one or two dimensions and any numeric type. Throws
/// InputError.
std::optional<ForeignArray> read_dataset(const std::string& path, const std::string& name);

}  // namespace prospect
