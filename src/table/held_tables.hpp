// Tables that a caller holds in memory. Each has a name, which stands wherever a file's path may,
// so they go through the same readers and the same rules as files.
#pragma once

#include <functional>

#include "base/matrix.hpp"
#include "table/dialects.hpp"

namespace prospect {

struct HeldTables {
  /// These have named columns, and Declarations::exact set.
  std::map<std::string, Translation> frames;
  /// Each of these returns a copy of an array of numbers, which becomes the table's features.
  std::map<std::string, std::function<Matrix()>> arrays;
};

/// These return the table of that name, or null if the name is a file's.
std::shared_ptr<const Translation> held_frame(const std::string& name, const Reading& reading);
std::shared_ptr<const std::function<Matrix()>> held_array(const std::string& name,
                                                          const Reading& reading);

}  // namespace prospect
