#include "base/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "base/text.hpp"

namespace prospect {

std::vector<std::filesystem::path> control_groups(std::string_view controller,
                                                  const std::filesystem::path& root) {
  namespace fs = std::filesystem;
  std::vector<fs::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line reads "4:cpu,cpuacct:/a/b" in v1, and "0::/a/b" in v2.
  for (std::string line; std::getline(memberships, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t last = line.find(":/");
    if (last == std::string::npos) continue;
    const std::vector<std::string> controllers = split(line.substr(first, last - first), ',');
    if (!controllers.empty() && std::ranges::count(controllers, controller) == 0) continue;
    const fs::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    for (fs::path group = line.substr(last + 2);; group = group.parent_path()) {
      folders.push_back(mount / group);
      if (!group.has_relative_path()) break;
    }
  }
  return folders;
}

}  // namespace prospect
