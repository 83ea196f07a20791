#pragma once

#include <cmath>
#include <map>

#include "parallel/dispatcher.hpp"
#include "run/oracle.hpp"

namespace prospect {

struct CommandOptions {
  std::string command;
  std::string folder;  ///< Each call gets a folder within it.
  Index parallel = 1;
  double timeout = HUGE_VAL;  ///< A call may take this many seconds.
  bool isolated = false;      ///< If set, each call's folder is its working directory.
};

/// Returns the command as an isolated call runs it. If its first word is a relative path to a file,
/// such as ./solve.sh, that path is made to start from PROSPECT_START_DIR.
std::string anchor_command(const std::string& command);

/// Returns the other words of the command that name a file by a relative path. They are left as
/// they are, because such a name may just as well be that of a file which each call writes.
std::vector<std::string> relative_files(const std::string& command);

/// A CommandOracle runs a shell command for each question, on the rank that has the fewest running.
/// The ranks go on scoring meanwhile. The program's main() must be run_program(), because each
/// call's supervisor process starts there.
class CommandOracle : public Oracle {
 public:
  CommandOracle(CommandOptions options, Dispatcher& dispatcher)
      : options_(std::move(options)), dispatcher_(dispatcher) {}

  /// Ends the calls that are still running.
  ~CommandOracle() override;

  [[nodiscard]] Index capacity() const override { return options_.parallel; }
  std::string reserve(const Question& question) override;
  void ask(const std::string& call, const Question& question) override;
  std::vector<Reply> answers() override;
  std::optional<Reply> recover(const std::string& call) override;

 private:
  struct Visit;

  [[nodiscard]] std::string folder_of(const std::string& call) const;
  void visit_ranks(const Visit& visit);

  CommandOptions options_;
  Dispatcher& dispatcher_;
  std::map<std::string, Index> ranks_;  ///< This gives the rank of each running call.
  std::vector<Reply> ended_;
};

}  // namespace prospect
