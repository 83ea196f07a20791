// Linux control groups, through which SLURM, systemd and containers limit a process.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace prospect {

/// Returns the folders of this process's control group and of every group above it, for one
/// controller such as "cpu". A limit in any of them applies. Both cgroup v1 and v2 are listed, as
/// their files have different names, and a folder need not exist. Tests give another `root` for
/// /proc and /sys.
std::vector<std::filesystem::path> control_groups(std::string_view controller,
                                                  const std::filesystem::path& root = "/");

}  // namespace prospect
