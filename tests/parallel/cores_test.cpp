#include "parallel/cores.hpp"

#include <cmath>
#include <cstdlib>

#include "support/files.hpp"

namespace prospect::test {
namespace {

/// The quota on a machine that has only these files.
double quota_given(const std::map<std::string, std::string>& files) {
  Scratch root;
  for (const auto& [name, contents] : files) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    root.write(name, contents);
  }
  return cpu_quota(root.path(""));
}

TEST(Cores, TheTightestQuotaOfAnyEnclosingGroupCounts) {
  EXPECT_EQ(quota_given({{"proc/self/cgroup", "0::/job/step/task\n"},
                         {"sys/fs/cgroup/cpu.max", "800000 100000\n"},
                         {"sys/fs/cgroup/job/cpu.max", "250000 100000\n"},
                         {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"}}),
            2.5);
  // A container sees its own group at the top of the mount, whatever path is listed.
  EXPECT_EQ(quota_given({{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/a1\n"},
                         {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n"},
                         {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n"}}),
            3);
  EXPECT_EQ(quota_given({{"proc/self/cgroup", "1:cpu:/\n"},
                         {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                         {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            HUGE_VAL);
  EXPECT_EQ(quota_given({}), HUGE_VAL);
}

TEST(Cores, OmpNumThreadsLowersTheDefaultAndNeverRaisesIt) {
  const auto cores_with = [](const char* value) {
    setenv("OMP_NUM_THREADS", value, 1);
    const int cores = available_cores();
    unsetenv("OMP_NUM_THREADS");
    return cores;
  };
  const int all = cores_with("");
  EXPECT_EQ(cores_with("1"), 1);
  EXPECT_EQ(cores_with("1,8"), 1);
  for (const char* no_limit : {"100000", "0", "many"}) EXPECT_EQ(cores_with(no_limit), all);
}

}  // namespace
}  // namespace prospect::test
