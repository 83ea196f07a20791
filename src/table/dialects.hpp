// ARFF and LIBSVM files, rewritten as CSV line for line, so that one reader serves them too and its
// messages give the file's own lines.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "table/reading.hpp"

namespace prospect {

/// What such a file says of its columns.
struct Declarations {
  std::vector<std::string> names;
  Rows nominal{};  ///< Categories, even if they are written as numbers.
  std::optional<Index> label{};
  bool sparse = false;                                 ///< A feature that it does not mention is 0.
  std::map<Index, std::vector<std::string>> values{};  ///< Those of each nominal column.
};

struct Translation {
  Declarations declared;
  std::string rows;
};

// Each is empty if the text is not of its kind, and throws InputError if it is but has a fault.
std::optional<Translation> from_arff(const std::string& name, std::string_view text);
std::optional<Translation> from_libsvm(const std::string& name, std::string_view text,
                                       const Reading& reading);

}  // namespace prospect
