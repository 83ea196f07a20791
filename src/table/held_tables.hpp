// Tables that a caller holds in memory. Each has a name, which stands wherever a file's path may,
// so they go through the same readers and the same rules as files.
#pragma once

#include <functional>

#include "base/matrix.hpp"
#include "table/dialects.hpp"

namespace prospect {

struct HeldTables {
  /// The tables with named columns. Each has Declarations::exact set.
  std::map<std::string, Translation> frames;
  /// The arrays of numbers. Each function returns a copy, which becomes a table's features.
  std::map<std::string, std::function<Matrix()>> arrays;
};

/// These return the table of that name, or null if the name is a file's.
std::shared_ptr<const Translation> held_frame(const std::string& name, const Reading& reading);
std::shared_ptr<const std::function<Matrix()>> held_array(const std::string& name,
                                                          const Reading& reading);

}  // namespace prospect
