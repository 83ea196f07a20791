// Finds the command, and turns what goes wrong into one message and an exit code.
#include "prospect/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "parallel/network.hpp"
#include "prospect/error.hpp"
#include "prospect/version.hpp"

namespace prospect {
namespace {

std::vector<Command> commands() {
  std::vector<Command> all = {suggest_command(),  predict_command(), fit_command(),
                              run_command(),      study_command(),   report_command(),
                              generate_command(), bench_command()};
  for (Command& command : all) {
    command.options.push_back(
        {"Every command",
         {{"output", "FILE", "write the result here instead of to standard output"},
          {"config", "FILE", "read options from `key = value` lines; the command line wins"},
          {"seed", "S", "of all random draws (default 0)"},
          {"threads", "N", "for each rank (default: its share of the cores)"},
          {"quiet", "", "show no progress or notes"},
          {"help", "", "show this text"},
          {"version", "", "show the version"}}});
  }
  return all;
}

std::string overview(const std::vector<Command>& all) {
  std::string text =
      "prospect chooses the rows that are most worth labelling.\n\n"
      "Usage: [mpirun -np N] prospect COMMAND [options]\n\nCommands:\n";
  for (const Command& command : all) {
    text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  }
  return text + "\nExample:\n  prospect suggest pool.csv\n\n`prospect COMMAND --help` says more.\n";
}

std::string help(const Command& command) {
  return fmt::format("prospect {}: {}\n\nUsage: prospect {} {} [options]\n\n{}{}\nExample:\n  {}\n",
                     command.name, command.summary, command.name, command.usage, command.details,
                     describe(command.options), command.example);
}

void lead(std::vector<std::string> words, Dispatcher& dispatcher, Console& console) {
  const std::vector<Command> all = commands();
  const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
  if (has("--version")) return print(fmt::format("prospect {}\n", version()));
  if (words.empty())
    throw InputError("no command was given\n\n" + std::string(trim(overview(all))));
  const bool wants_help = has("--help") || has("-h") || words[0] == "help";
  if (words[0] == "help" && words.size() > 1) words.erase(words.begin());

  const auto command = std::ranges::find(all, words[0], &Command::name);
  if (wants_help) return print(command != all.end() ? help(*command) : overview(all));
  std::vector<std::string> names;
  std::vector<std::string> keys;
  for (const Command& known : all) {
    names.push_back(known.name);
    for (const OptionGroup& group : known.options) {
      for (const Option& option : group.options) keys.push_back(option.name);
    }
  }
  if (command == all.end()) {
    throw InputError(fmt::format("there is no command {}; start with one of {}", quote(words[0]),
                                 quote_all(names)));
  }

  const Arguments arguments(command->name, {words.begin() + 1, words.end()}, command->options,
                            keys);
  console.set_quiet(arguments.flag("quiet"));
  dispatcher.set_threads(static_cast<int>(arguments.count("threads", 1, 1024).value_or(0)));
  dispatcher.set_progress([&console](std::string_view job, Index done, Index total) {
    console.progress(job, done, total);
  });
  command->run({arguments, dispatcher, console});
}

/// Shows the exception being handled, and returns its exit code.
int report(Console& console, const std::string& prefix = {}) {
  const Failure failure = Failure::current(0);
  console.error(prefix + failure.message);
  return failure.bad_input ? 2 : 1;
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // Past a file size limit, let the write fail.
  Console console;
  std::unique_ptr<Network> network;
  try {
    network = Network::join();
    if (network && network->rank() != 0) {
      Dispatcher::serve(*network);
    } else {
      Dispatcher dispatcher(0, network.get());
      lead({argv + 1, argv + argc}, dispatcher, console);
    }
    return 0;
  } catch (...) {
    // A failed task reaches the master. What a worker throws is a fault in the exchange itself.
    if (network && network->rank() != 0) {
      Network::abort(report(console, fmt::format("rank {}: ", network->rank())));
    }
    const int status = report(console);
    if (network && !network->in_step()) Network::abort(status);
    return status;
  }
}

}  // namespace prospect
