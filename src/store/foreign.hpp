// Arrays in HDF5 files that anyone may have written.
#pragma once

#include <optional>

#include "core/types.hpp"

namespace prospect {

/// The dataset of that name, if there is one: of one or two dimensions and any numeric type. A list
/// becomes one column. Throws InputError.
std::optional<Matrix> read_dataset(const std::string& path, const std::string& name);

}  // namespace prospect
