#include "run/process_tree.hpp"

#include <unistd.h>

#include <filesystem>
#include <map>

#include "base/text.hpp"
#include "store/files.hpp"

namespace prospect {
namespace {

/// Each value is that field's place in /proc/N/stat, counted from the end of the process's name.
enum class Relation { kParent = 2, kSession = 4 };

/// Returns all processes, keyed by their parent or their session.
std::multimap<pid_t, pid_t> processes_by(Relation relation) {
  std::multimap<pid_t, pid_t> all;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto process = parse_number(entry.path().filename().string());
    const std::string status = process ? peek_file(entry.path() / "stat", 512) : "";
    const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
    if (fields.size() > 4)
      all.emplace(std::stoi(fields[static_cast<int>(relation)]), static_cast<pid_t>(*process));
  }
  return all;
}

}  // namespace

std::vector<pid_t> descendants() {
  const auto children = processes_by(Relation::kParent);
  std::vector<pid_t> found = {getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (auto [child, end] = children.equal_range(found[i]); child != end; ++child)
      found.push_back(child->second);
  }
  return {found.begin() + 1, found.end()};
}

std::vector<pid_t> session_members(pid_t leader) {
  const auto all = processes_by(Relation::kSession);
  std::vector<pid_t> found;
  for (auto [member, end] = all.equal_range(leader); member != end; ++member)
    found.push_back(member->second);
  return found;
}

}  // namespace prospect
