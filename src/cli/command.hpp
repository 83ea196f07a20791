#pragma once

#include "base/stop.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// What a command is given to work with.
struct Context {
  const Arguments& arguments;
  Dispatcher& dispatcher;
  Console& console;

  /// Returns the Runtime for a Learner of this command.
  [[nodiscard]] Runtime runtime() const { return {.notes = console.notes(), .ranks = &dispatcher}; }
};

/// The title of the group of options that choose a strategy and set its parameters.
constexpr const char* kStrategyTitle = "The strategy";

/// A command's help and its function. Each command has a file of its own, which reads the options,
/// calls the library and prints.
struct Command {
  std::string name;
  std::string usage;    ///< What follows the name in the usage line.
  std::string summary;  ///< Its line in the list of commands.
  std::string details;
  std::string example;
  std::vector<OptionGroup> options;  ///< Its own options; program.cpp adds the common ones.
  void (*run)(const Context&);
  /// The kind of stop that SIGUSR1 requests. It is kNone unless the command can be stopped and
  /// resumed.
  Stop on_usr1 = Stop::kNone;

  [[nodiscard]] bool takes_strategy() const {
    return std::ranges::count(options, kStrategyTitle, &OptionGroup::title) > 0;
  }
};

Command suggest_command();
Command predict_command();
Command evaluate_command();
Command fit_command();
Command run_command();
Command compare_command();
Command stream_command();
Command study_command();
Command report_command();
Command generate_command();
Command bench_command();
Command status_command();
Command merge_command();
Command density_suggest_command();
Command density_run_command();
Command density_study_command();

}  // namespace prospect
