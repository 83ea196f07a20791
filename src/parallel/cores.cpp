#include "parallel/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "base/cgroup.hpp"

namespace prospect {
namespace {

/// Returns the limit that OMP_NUM_THREADS sets: its first number, as it may be a list. The result
/// is infinite unless the variable starts with a positive number.
double threads_in_environment() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  const auto count = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return count > 0 ? static_cast<double>(count) : HUGE_VAL;
}

}  // namespace

std::vector<int> allowed_cores() {
  std::vector<int> allowed(CPU_SETSIZE);
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) return allowed;
  for (int core = 0; core < CPU_SETSIZE; ++core) allowed[core] = CPU_ISSET(core, &set) ? 1 : 0;
  return allowed;
}

double cpu_quota(const std::filesystem::path& root) {
  double least = HUGE_VAL;
  for (const std::filesystem::path& group : control_groups("cpu", root)) {
    // A group may run for `quota` microseconds in each `period`. No limit is "max" in v2, -1 in v1.
    double quota = 0;
    double period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  }
  return least;
}

int share_of_cores(std::span<const int> users, int ranks) {
  static const double quota = std::ceil(cpu_quota());  // Every dispatch asks, so it is read once.
  const std::vector<int> allowed = allowed_cores();
  double share = 1e-6;  // This keeps rounding from leaving a whole share just short.
  for (std::size_t core = 0; core < allowed.size(); ++core) {
    if (allowed[core] != 0) share += 1.0 / std::max(1, users[core]);
  }
  return std::max(1, static_cast<int>(std::min({share, quota / ranks, threads_in_environment()})));
}

int available_cores() { return share_of_cores(allowed_cores(), 1); }

}  // namespace prospect
