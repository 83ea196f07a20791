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

/// Returns the words of a command that name an existing file by a relative path, which an isolated
/// call would not find. A program such as ./solve.sh is not listed, because the oracle makes its
/// path absolute. It leaves the others alone, as each may also name a file that the call writes.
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

  /// Runs the visit on every rank, and collects the replies of the calls that have ended.
  void visit_ranks(const Visit& visit);

  CommandOptions options_;
  Dispatcher& dispatcher_;
  std::map<std::string, Index> ranks_;  ///< The rank of each running call, by its name.
  std::vector<Reply> ended_;            ///< The replies that answers() has yet to return.
};

}  // namespace prospect
