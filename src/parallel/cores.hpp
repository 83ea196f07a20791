// How many threads a rank runs when the user does not say. Nothing here needs MPI.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace prospect {

/// Returns this process's CPU affinity: an entry for each core, which is 1 if it may run there and
/// else 0.
std::vector<int> allowed_cores();

/// Returns the CPU time that this process's control groups allow it, in cores, as `docker run
/// --cpus` sets it. It is infinite if there is no quota. Tests give another `root` for /proc and
/// /sys.
double cpu_quota(const std::filesystem::path& root = "/");

/// Returns the default thread count of one of the `ranks` ranks on a node, where `users[c]` of them
/// may run on core c. It is at least 1, and otherwise the least of
///  - this rank's allowed cores, each divided among its users;
///  - the CPU quota, rounded up and divided among the ranks;
///  - OMP_NUM_THREADS, by which sites and job scripts hold any threaded program to its allocation.
int share_of_cores(std::span<const int> users, int ranks);

/// Returns the default thread count of a process that is alone.
int available_cores();

}  // namespace prospect
