// Each call of an oracle command is watched by a process of its own, its supervisor. That outlives
// a rank that is killed, so it can end the command and all that the command started; and it puts
// the outcome on disk at once, so an answer is safe before the run has heard of it.
// run/call_record.hpp describes what it writes.
#pragma once

#include <sys/types.h>

#include "run/oracle.hpp"

namespace prospect {

/// A Call is all that a rank needs in order to run an oracle command once.
struct Call {
  std::string folder;
  std::string command;
  double timeout;  ///< The seconds that the command may take.
  std::string input;
  std::vector<std::string> variables;
  bool isolated = false;  ///< If set, the folder is the command's working directory.

  void fields(auto& archive) { archive(folder, command, timeout, input, variables, isolated); }
};

/// A CallSupervisor is a rank's handle on a supervisor process, which is this same program started
/// again with kSupervisorArgument.
class CallSupervisor {
 public:
  explicit CallSupervisor(const Call& call);
  CallSupervisor(const CallSupervisor&) = delete;
  CallSupervisor& operator=(const CallSupervisor&) = delete;

  /// Dismisses the supervisor, and waits until it and all of the call's processes have ended.
  ~CallSupervisor();

  /// Tells the supervisor to end the command, as the death of this process would.
  void dismiss();

  [[nodiscard]] bool has_ended();

  /// Returns the call's outcome, once has_ended() is true. It comes through memory, so a full disk
  /// cannot lose it.
  [[nodiscard]] Reply outcome() const;

 private:
  std::string folder_;
  pid_t process_ = 0;
  int status_ = -1;          ///< This file in memory is the supervisor's standard output.
  int dismissal_pipe_ = -1;  ///< Closing this end of a pipe dismisses the supervisor.
};

constexpr std::string_view kSupervisorArgument = "--keep-oracle-call";

/// Runs the supervisor process, given the words after kSupervisorArgument. Returns its exit code.
int supervise_call(const std::vector<std::string>& words);

}  // namespace prospect
