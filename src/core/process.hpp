// Users' commands as child processes.
#pragma once

#include <string>
#include <vector>

namespace prospect {

struct ChildResult {
  int status = 0;  ///< The exit code, or 128 plus the number of the signal that ended it.
  std::string out;
  std::string err;
};

/// Runs `command` through sh -c with `input` on its standard input, and waits for it. It gets
/// `variables` ("NAME=value") besides our environment, but nothing of MPI's: no variable, so that
/// it may be an MPI program itself, and no descriptor.
ChildResult run_child(const std::string& command, const std::string& input,
                      std::vector<std::string> variables);

}  // namespace prospect
