// What the sources of this folder share about paths: how they are resolved, what a draft is called,
// and how a failure is reported. Other layers use store/files.hpp.
#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {

/// Returns the system's message for the present value of errno.
inline std::string errno_text() { return std::generic_category().message(errno); }

[[noreturn]] inline void fail_to_read(const std::string& path) {
  throw InputError(
      fmt::format("cannot read {}: {}; check the path", printable(path), errno_text()));
}

[[noreturn]] inline void fail_to_write(const std::filesystem::path& path) {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", printable(path.string()), errno_text()));
}

/// Returns whether the path is a device, a pipe or an open descriptor, which no rename can replace.
inline bool is_special_file(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         std::filesystem::is_other(path, ignored);
}

/// Returns the absolute path with its symbolic links followed. A replacement is renamed onto that
/// path, so a link stays a link.
inline std::filesystem::path resolve_links(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path) : resolved;
}

/// Returns the path of a numbered draft: `target`.partial for 1, then `target`.partial2 and so on.
inline std::filesystem::path draft_of(const std::filesystem::path& target, int number) {
  return target.string() + ".partial" + (number > 1 ? std::to_string(number) : "");
}

}  // namespace prospect
