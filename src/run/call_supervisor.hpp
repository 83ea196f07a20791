// Each call of an oracle command is watched by a process of its own, the keeper. It outlives a rank
// that is killed, so it can end the command and all that the command started; and it puts the
// outcome on disk at once, so an answer is safe before the run has heard of it.
// run/call_record.hpp describes what it writes.
#pragma once

#include <sys/types.h>

#include "run/oracle.hpp"

namespace prospect {

struct Call {
  std::string folder;
  std::string command;
  double timeout;  ///< In seconds.
  std::string input;
  std::vector<std::string> variables;
  bool isolated = false;  ///< Whether the folder is the command's working directory.

  void fields(auto& archive) { archive(folder, command, timeout, input, variables, isolated); }
};

/// The rank's end of a keeper, which is this same program started again with kSupervisorArgument.
class CallSupervisor {
 public:
  explicit CallSupervisor(const Call& call);
  CallSupervisor(const CallSupervisor&) = delete;
  CallSupervisor& operator=(const CallSupervisor&) = delete;

  /// Dismisses it, and waits until all that it kept has ended.
  ~CallSupervisor();

  /// Has it end the command, as the death of this process would.
  void dismiss();

  [[nodiscard]] bool has_ended();

  /// The call's outcome, once it has ended. It comes through memory, so a full disk cannot lose it.
  [[nodiscard]] Reply outcome() const;

 private:
  std::string folder_;
  pid_t process_ = 0;
  int status_ = -1;    ///< A file in memory, which is the keeper's standard output.
  int lifeline_ = -1;  ///< The keeper reads the other end, and so learns when this one closes.
};

constexpr std::string_view kSupervisorArgument = "--keep-oracle-call";

/// The keeper's whole life, given the words after that one. Returns its exit code.
int supervise_call(const std::vector<std::string>& words);

}  // namespace prospect
