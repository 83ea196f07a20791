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
  Rows nominal{};  ///< These columns hold categories, even if they look like numbers.
  std::optional<Index> label{};
  bool sparse = false;                                 ///< A feature that it does not mention is 0.
  std::map<Index, std::vector<std::string>> values{};  ///< The values of each nominal column.
  /// The table comes from memory, so nothing about its layout is guessed: the names are names, an
  /// empty row counts, and a row's line is its number.
  bool exact = false;
};

/// A table's declarations, and its rows as CSV with no header.
struct Translation {
  Declarations declared;
  std::string rows;
};

// Each returns nothing for a text of another kind, and throws InputError for a faulty one.
std::optional<Translation> from_arff(const std::string& name, std::string_view text);
std::optional<Translation> from_libsvm(const std::string& name, std::string_view text,
                                       const Reading& reading);

}  // namespace prospect
