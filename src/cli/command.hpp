#pragma once

#include "base/stop.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

struct Context {
  const Arguments& arguments;
  Dispatcher& dispatcher;
  Console& console;

  /// Returns the Runtime for a Learner of this command.
  [[nodiscard]] Runtime runtime() const { return {.notes = console.notes(), .ranks = &dispatcher}; }
};

/// The title of the group of options that choose a strategy and set its parameters.
constexpr const char* kStrategyTitle = "The strategy";

/// One small file each: read the options, call the library, print.
struct Command {
  std::string name;
  std::string usage;    ///< What follows the name.
  std::string summary;  ///< One line.
  std::string details;
  std::string example;
  std::vector<OptionGroup> options;  ///< Besides those that every command has.
  void (*run)(const Context&);
  /// Set if the command can be stopped and resumed: what USR1 then asks for.
  Stop on_usr1 = Stop::kNone;

  [[nodiscard]] bool takes_strategy() const {
    return std::ranges::count(options, kStrategyTitle, &OptionGroup::title) > 0;
  }
};

Command suggest_command();
Command predict_command();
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
