// These functions run users' commands as child processes.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace prospect {

struct ChildResult {
  int status = 0;  ///< The exit code, or 128 plus the signal that ended the child.
  std::string out;
  std::string err;
};

/// This says whether a child gets a process group or a session of its own. Either keeps signals to
/// our group from reaching it.
enum class Detachment { kGroup, kSession };

/// Starts a program with these streams, from 0 up. It gets `variables` ("NAME=value") besides our
/// environment, with the site's settings for MPI and SLURM. It gets nothing of our own launch: no
/// descriptor, and no variable that would keep it from being an MPI program or a SLURM step itself.
/// It starts with USR1 blocked, as launchers send that to every process. Throws std::system_error.
pid_t spawn(std::vector<std::string> words, std::vector<std::string> variables,
            const std::vector<int>& streams, Detachment detachment);

/// Turns a status from waitpid() into the exit code, or 128 plus the number of the signal.
int exit_code(int status);

/// Runs `command` through sh -c as spawn() does, with `input` on its standard input, and waits for
/// it. A request to stop now (base/stop.hpp) ends the command's process group and throws Cancelled
/// within a second. The group is also ended if this process dies.
ChildResult run_child(const std::string& command, const std::string& input,
                      std::vector<std::string> variables);

}  // namespace prospect
