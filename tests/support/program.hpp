// Runs the real programs, alone or under mpirun.
#pragma once

#include <sys/types.h>

#include <csignal>

#include "support/files.hpp"

namespace prospect::test {

using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b);

struct Outcome {
  int status;  ///< The exit code, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// A child process, which reads `input` and whose output is collected until wait().
class Process {
 public:
  explicit Process(const Words& command, const std::string& input = {});
  void kill(int signal = SIGKILL) const;
  [[nodiscard]] pid_t id() const { return id_; }
  Outcome wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

/// Returns the command for a program in the build folder. No launcher is used for 0 ranks.
Words launch(const std::string& program, int ranks = 0);

Outcome run_prospect(const Words& arguments, int ranks = 0);

/// Runs prospect and returns its standard output. The test fails unless the exit code is 0.
std::string output_of(const Words& arguments, int ranks = 0);

/// Runs prospect and returns its standard error. The test fails unless the exit code is 2 and
/// nothing else was printed.
std::string error_of(const Words& arguments, int ranks = 0);

/// Returns once the condition holds; the test fails if that takes a minute.
void await(const std::function<bool()>& condition);

/// Returns how often `piece` occurs in the text, counting overlaps.
int occurrences(const std::string& text, const std::string& piece);

}  // namespace prospect::test
