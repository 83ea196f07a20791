// What the readers and writers of tables take from a file's path.
#pragma once

#include <filesystem>
#include <string>

#include "base/text.hpp"

namespace prospect {

/// Returns the name that messages give an input. The path "-" is "standard input".
inline std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

/// Returns the extension with its dot, in lower case: ".csv" for "Pool.CSV".
inline std::string lowercase_extension(const std::string& path) {
  return lowercase(std::filesystem::path(path).extension().string());
}

}  // namespace prospect
