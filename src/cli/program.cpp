// Finds the command, and turns what goes wrong into one message and an exit code.
#include "prospect/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <algorithm>
#include <csignal>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/manual.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "mpi/join.hpp"
#include "parallel/failure.hpp"
#include "prospect/error.hpp"
#include "prospect/version.hpp"
#include "run/call_supervisor.hpp"
#include "run/signals.hpp"

namespace prospect {
namespace {

std::vector<Command> commands() {
  std::vector<Command> all = {
      suggest_command(),       predict_command(), evaluate_command(),        fit_command(),
      run_command(),           compare_command(), stream_command(),          status_command(),
      study_command(),         merge_command(),   density_suggest_command(), density_run_command(),
      density_study_command(), report_command(),  generate_command(),        bench_command()};
  for (Command& command : all) {
    command.options.push_back(
        {"Every command",
         {{"output", "FILE", "write the result here instead of to standard output"},
          {"config", "FILE", "read options from `key = value` lines; the command line wins"},
          {"seed", "S", "the seed of all random draws (default 0)"},
          {"threads", "N", "the number of threads on each rank (default: its share of the cores)"},
          {"quiet", "", "show no progress or notes"},
          {"help", "", "show this text"},
          {"version", "", "show the version"}}});
  }
  return all;
}

/// Joins the two words of a command's name, as in `density run` or `help density run`, into one.
std::vector<std::string> join_name(std::vector<std::string> words) {
  const std::size_t at = !words.empty() && words[0] == "help" ? 1 : 0;
  if (words.size() > at + 1 && words[at] == "density" && !words[at + 1].starts_with('-')) {
    words[at] += ' ' + words[at + 1];
    words.erase(words.begin() + static_cast<Index>(at) + 1);
  }
  return words;
}

void run_command_line(std::vector<std::string> words, const std::vector<Command>& all,
                      Dispatcher& dispatcher, Console& console) {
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
  for (const std::string& note : arguments.replaced_lists()) console.note(note);
  dispatcher.set_threads(static_cast<int>(arguments.count("threads", 1, 1024).value_or(0)));
  dispatcher.set_progress([&console](std::string_view job, Index done, Index total) {
    console.progress(job, done, total);
  });
  console.start_progress();
  const Context context{arguments, dispatcher, console};
  arguments.locating([&] {
    if (command->takes_strategy()) note_unused_settings(context, command->name == "study");
    command->run(context);
  });
}

/// Keeps glibc from returning freed memory to the kernel. Each step frees and allocates the same
/// arrays again, and their page faults would cost a quarter of a query-density step, and most of
/// the master's own time.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 * 1024 * 1024);
  mallopt(M_TRIM_THRESHOLD, 256 * 1024 * 1024);
  mallopt(M_TOP_PAD, 64 * 1024 * 1024);  // Without this, other threads' heaps are unmapped.
#endif
}

/// Shows the exception being handled, and returns its exit code.
int report_failure(Console& console, const std::string& prefix = {}) {
  const Failure failure = Failure::current(0);
  console.stop_progress();
  console.error(prefix + failure.message);
  return failure.status;
}

/// Joins the ranks, and runs `master` on the first while the others serve it. Returns the exit
/// code.
int on_ranks(Console& console, const std::function<void(Dispatcher&)>& master) {
  std::unique_ptr<Network> network;
  try {
    network = join_ranks();
    if (network && network->rank() != 0) {
      Dispatcher::serve(*network);
    } else {
      Dispatcher dispatcher(0, network.get());
      master(dispatcher);
    }
    return 0;
  } catch (...) {
    // A failed task reaches the master. What a worker throws is a fault in the exchange itself.
    const bool worker = network && network->rank() != 0;
    const int status =
        report_failure(console, worker ? fmt::format("rank {}: ", network->rank()) : "");
    if (worker || (network && !network->in_step())) network->abort(status);
    return status;
  }
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // Past a file size limit, let the write fail.
  keep_freed_memory();
  const StopScope scope(program_token());
  Console console;
  try {
    if (argc > 1 && argv[1] == kSupervisorArgument) return supervise_call({argv + 2, argv + argc});
    const std::vector<std::string> words = join_name({argv + 1, argv + argc});
    const std::vector<Command> all = commands();
    const auto command = std::ranges::find(all, words.empty() ? "" : words[0], &Command::name);
    if (command != all.end() && command->on_usr1 != Stop::kNone)
      catch_stop_signals(command->on_usr1);
    return on_ranks(console, [&](Dispatcher& dispatcher) {
      run_command_line(words, all, dispatcher, console);
    });
  } catch (...) {
    return report_failure(console);
  }
}

int run_on_ranks(const std::function<void(const Runtime&)>& master) {
  Console console;
  return on_ranks(console, [&](Dispatcher& dispatcher) { master({.ranks = &dispatcher}); });
}

}  // namespace prospect
