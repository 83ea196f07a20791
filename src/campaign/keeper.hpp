// Each call of an oracle command is watched by a process of its own, the keeper. It outlives a rank
// that is killed, so it can end the command and all that the command started; and it puts the
// outcome on disk at once, so an answer is safe before the run has heard of it.
//
// A call's folder holds input.csv, output.txt, errors.txt and at last status.txt.
#pragma once

#include <sys/types.h>

#include "campaign/oracle.hpp"

namespace prospect {

struct Call {
  std::string folder;
  std::string command;
  double timeout;  ///< In seconds.
  std::string input;
  std::vector<std::string> variables;

  void fields(auto& archive) { archive(folder, command, timeout, input, variables); }
};

/// The rank's end of a keeper, which is this same program started again with kKeeperWord.
class Keeper {
 public:
  explicit Keeper(const Call& call);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;

  /// Dismisses it, and waits until all that it kept has ended.
  ~Keeper();

  /// Has it end the command, as the death of this process would.
  void dismiss();

  [[nodiscard]] bool has_ended();

 private:
  pid_t process_ = 0;
  int lifeline_ = -1;  ///< The keeper reads the other end, and so learns when this one closes.
};

constexpr std::string_view kKeeperWord = "--keep-oracle-call";

/// The keeper's whole life, given the words after that one. Returns its exit code.
int keep(const std::vector<std::string>& words);

/// What a call's folder says. A call with no status has failed.
Answer read_outcome(const std::string& folder);

}  // namespace prospect
