// These functions find the processes that a command has started. Each reads all of /proc once.
#pragma once

#include <sys/types.h>

#include <vector>

namespace prospect {

/// Returns this process's children, their children, and so on.
std::vector<pid_t> descendants();

/// Returns the processes of the session that `leader` began. The leader itself may have ended.
std::vector<pid_t> session_members(pid_t leader);

}  // namespace prospect
