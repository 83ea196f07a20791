// This reads arrays from HDF5 files that anyone may have written.
#pragma once

#include <optional>
#include <string>

#include "base/matrix.hpp"

namespace prospect {

/// Some consecutive rows of an array, or some of its columns. The default is all of it.
struct ArraySlice {
  Index first = 0;
  Index most = std::numeric_limits<Index>::max();
  bool of_columns = false;

  /// Returns how many it takes out of so many.
  [[nodiscard]] Index count(Index all) const { return std::clamp<Index>(all - first, 0, most); }
};

struct ForeignArray {
  Matrix values;   ///< They are the slice's, as stored; a list becomes one column.
  Index rows = 0;  ///< These two are of the whole array.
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
