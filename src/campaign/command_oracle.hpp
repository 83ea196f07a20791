#pragma once

#include <cmath>
#include <map>

#include "campaign/oracle.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

struct CommandOptions {
  std::string command;
  std::string folder;  ///< Each call gets a folder within it.
  Index parallel = 1;
  double timeout = HUGE_VAL;  ///< Of a call, in seconds.
};

/// Runs a shell command for each question, on the rank that has the fewest running. The ranks go on
/// scoring meanwhile. The program's main() must be run_program(), which the keepers enter by.
class CommandOracle : public Oracle {
 public:
  CommandOracle(CommandOptions options, Dispatcher& dispatcher)
      : options_(std::move(options)), dispatcher_(dispatcher) {}

  /// Ends the calls that are still running.
  ~CommandOracle() override;

  [[nodiscard]] Index capacity() const override { return options_.parallel; }
  std::string reserve(const Question& question) override;
  void ask(const std::string& call, const Question& question) override;
  std::vector<Answer> answers() override;
  std::optional<Answer> recover(const std::string& call) override;

 private:
  struct Visit;

  [[nodiscard]] std::string folder_of(const std::string& call) const;
  void tend(const Visit& visit);

  CommandOptions options_;
  Dispatcher& dispatcher_;
  std::map<std::string, Index> ranks_;  ///< Of the running calls.
  std::vector<Answer> ended_;
};

}  // namespace prospect
