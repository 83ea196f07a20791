// This reads arrays from HDF5 files that anyone may have written.
#pragma once

#include <optional>
#include <string>

#include "base/matrix.hpp"

namespace prospect {

/// At most `most` consecutive rows or columns of an array, from `first` on. The default slice is
/// the whole array.
struct ArraySlice {
  Index first = 0;
  Index most = std::numeric_limits<Index>::max();
  bool of_columns = false;

  /// Returns the number of rows or columns in the slice, if the array has `all` of them.
  [[nodiscard]] Index count(Index all) const { return std::clamp<Index>(all - first, 0, most); }
};

/// A slice of a dataset, and what is known of the whole.
struct ForeignArray {
  Matrix values;   ///< The slice, not transposed. A list becomes one column.
  Index rows = 0;  ///< With `columns`, the shape of the whole array.
  Index columns = 0;
  bool from_matlab = false;  ///< MATLAB stores the transpose of the array that its user sees.
  /// If a source of a virtual dataset cannot be found, this names it as "file:dataset". HDF5
  /// silently gives the fill value in its place.
  std::string missing_source{};
};

/// Returns the dataset of that name, if there is one. It may have one or two dimensions and any
/// numeric type. Throws InputError.
std::optional<ForeignArray> read_dataset(const std::string& path, const std::string& name,
                                         ArraySlice slice = {});

}  // namespace prospect
