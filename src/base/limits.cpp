#include "base/limits.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "base/cgroup.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Returns the bytes on the line "Key: N kB" of a file, or `otherwise` if it has no such line.
double listed_bytes(const char* path, std::string_view key, double otherwise) {
  std::ifstream file(path);
  double kilobytes = 0;
  for (std::string word; file >> word;) {
    if (word == key && file >> kilobytes) return 1024 * kilobytes;
  }
  return otherwise;
}

/// Returns the tightest memory limit on this process's control group or any above it, as SLURM and
/// containers set them.
double group_limit() {
  double least = HUGE_VAL;
  for (const std::filesystem::path& group : control_groups("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (double bytes = 0; std::ifstream(group / name) >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

/// Returns the bytes that this process may still allocate: the least of what the machine, its
/// control group and its limit on address space leave.
double free_memory() {
  rlimit own{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &own);
  return std::min(
      {listed_bytes("/proc/meminfo", "MemAvailable:", HUGE_VAL) +
           listed_bytes("/proc/meminfo", "SwapFree:", 0),
       group_limit() - listed_bytes("/proc/self/status", "RssAnon:", 0),
       static_cast<double>(own.rlim_cur) - listed_bytes("/proc/self/status", "VmSize:", 0)});
}

}  // namespace

void Limit::check(double count, std::string_view place) const {
  if (count <= static_cast<double>(most)) return;
  throw InputError(
      fmt::format("{} has more than {} {}, which is the limit; {}", place, most, noun, remedy));
}

void require_memory(double bytes, std::string_view what) {
  constexpr double kLeastCheckedBytes = 5e7;  // Less is not worth reading /proc and /sys for.
  if (bytes < kLeastCheckedBytes) return;
  const double left = std::max(free_memory(), 0.0);
  if (bytes <= left) return;
  throw InputError(fmt::format(
      "{} needs {:.3g} GB of memory, and {:.3g} GB are free; ask for more, or make it smaller",
      what, bytes / 1e9, left / 1e9));
}

void require_room(double rows, double features, std::string_view table) {
  constexpr double kBytesBesideARow = 40;  // A row also has a label and a line number.
  kRowLimit.check(rows, table);
  kFeatureLimit.check(features, table);
  kValueLimit.check(rows * features, table);
  require_memory(rows * (sizeof(double) * features + kBytesBesideARow), table);
}

}  // namespace prospect
