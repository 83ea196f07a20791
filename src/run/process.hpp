// Users' commands as child processes.
#pragma once

#include <sys/types.h>

#include <array>
#include <string>
#include <vector>

namespace prospect {

struct ChildResult {
  int status = 0;  ///< The exit code, or 128 plus the number of the signal that ended it.
  std::string out;
  std::string err;
};

/// What a child gets of its own, and so which signals pass it by.
enum class Apart { kNot, kGroup, kSession };

/// Starts a program with these three streams. It gets `variables` ("NAME=value") besides our
/// environment, with the site's settings for MPI and SLURM. It gets nothing of our own launch: no
/// descriptor, and no variable that would keep it from being an MPI program or a SLURM step itself.
/// It starts with USR1 blocked, as launchers send that to every process. Throws std::system_error.
pid_t spawn(std::vector<std::string> words, std::vector<std::string> variables,
            const std::array<int, 3>& streams, Apart apart);

/// From what waitpid() gives: the exit code, or 128 plus the number of the signal.
int exit_code(int status);

/// Runs `command` through sh -c in that way, with `input` on its standard input, and waits for it.
/// A request to stop now (base/stop.hpp) ends the command's process group and throws Cancelled
/// within a second. The group is also ended if this process dies.
ChildResult run_child(const std::string& command, const std::string& input,
                      std::vector<std::string> variables);

}  // namespace prospect
