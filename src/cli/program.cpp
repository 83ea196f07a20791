// Finds the command, and turns what goes wrong into one message and an exit code.
#include "prospect/program.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <csignal>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/manual.hpp"
#include "cli/output.hpp"
#include "parallel/network.hpp"
#include "prospect/error.hpp"
#include "prospect/version.hpp"
#include "run/call_supervisor.hpp"

namespace prospect {
namespace {

std::vector<Command> commands() {
  std::vector<Command> all = {
      suggest_command(), predict_command(),         fit_command(),         run_command(),
      compare_command(), stream_command(),          status_command(),      study_command(),
      merge_command(),   density_suggest_command(), density_run_command(), density_study_command(),
      report_command(),  generate_command(),        bench_command()};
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

/// Makes one word of the command's name, which may have two and may follow `help`.
std::vector<std::string> join_name(std::vector<std::string> words) {
  const std::size_t at = !words.empty() && words[0] == "help" ? 1 : 0;
  if (words.size() > at + 1 && words[at] == "density" && !words[at + 1].starts_with('-')) {
    words[at] += ' ' + words[at + 1];
    words.erase(words.begin() + static_cast<Index>(at) + 1);
  }
  return words;
}

void lead(std::vector<std::string> words, const std::vector<Command>& all, Dispatcher& dispatcher,
          Console& console) {
  if (words == std::vector<std::string>{"help", "--man"}) return print(man_page(all));
  if (words == std::vector<std::string>{"help", "--completion"}) return print(completion(all));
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
                                 fmt::join(names, ", ")));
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

/// Each step frees and takes the same arrays again. Handed back to the kernel in between, their
/// page faults would cost a quarter of a query-density step, and most of the master's own time.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 * 1024 * 1024);
  mallopt(M_TRIM_THRESHOLD, 256 * 1024 * 1024);
  mallopt(M_TOP_PAD, 64 * 1024 * 1024);  // Or other threads' heaps go back whole.
#endif
}

/// Shows the exception being handled, and returns its exit code.
int report(Console& console, const std::string& prefix = {}) {
  const Failure failure = Failure::current(0);
  console.error(prefix + failure.message);
  return failure.status;
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // Past a file size limit, let the write fail.
  keep_freed_memory();
  Console console;
  std::unique_ptr<Network> network;
  try {
    if (argc > 1 && argv[1] == kSupervisorArgument) return keep({argv + 2, argv + argc});
    const std::vector<std::string> words = join_name({argv + 1, argv + argc});
    const std::vector<Command> all = commands();
    const auto command = std::ranges::find(all, words.empty() ? "" : words[0], &Command::name);
    if (command != all.end() && command->on_usr1 != Stop::kNone)
      catch_stop_signals(command->on_usr1);

    network = Network::join();
    if (network && network->rank() != 0) {
      Dispatcher::serve(*network);
    } else {
      Dispatcher dispatcher(0, network.get());
      lead(words, all, dispatcher, console);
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
