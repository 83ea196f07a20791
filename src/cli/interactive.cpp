#include "cli/interactive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "base/stop.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"

namespace prospect {
namespace {

/// Returns the next line of standard input, or nothing at its end or after a request to stop. It
/// polls, because a signal may reach another thread, or come just before a read would begin to
/// wait.
std::optional<std::string> read_reply() {
  std::string line;
  while (stop_requested() == Stop::kNone) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 100) <= 0) continue;
    char c = 0;
    const ssize_t count = read(STDIN_FILENO, &c, 1);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0 && line.empty()) break;
    if (count <= 0 || c == '\n') return line;
    line += c;
  }
  return {};
}

std::string describe_question(const Inputs& inputs, const std::vector<std::size_t>& shown,
                              const Question& question) {
  constexpr std::size_t kMostShown = 20;
  const Table& table = inputs.table;
  const Index row = question.query.rows[0];
  std::string text = fmt::format("\nLabel {}: row {}", question.step, row);
  if (!table.lines.empty()) text += fmt::format(", line {}", table.lines[row]);
  if (!table.ids.empty()) text += ", id " + quote(table.ids[row]);
  std::size_t count = 0;
  for (std::size_t i = 0; i < table.kept_names.size(); ++i) {
    const std::string& name = table.kept_names[i];
    if (shown.empty() ? table.kept_cell(row, i).empty() : std::ranges::count(shown, i) == 0)
      continue;
    if (shown.empty() && ++count > kMostShown) {
      text += "\n  ... (--show chooses the columns)";
      break;
    }
    text += fmt::format("\n  {} = {}", printable(name),
                        printable(table.kept_cell(row, i).substr(0, 2000)));
  }
  if (question.recall) {
    return text + fmt::format(
                      "\nP({0}) = {1:.2f}. The search for {0} has found {2}, which is a recall of "
                      "at least {3}.\n",
                      printable(question.shown_class), question.p, question.recall->found,
                      format_lower_bound(question.recall->established));
  }
  return text + fmt::format(
                    "\nP({}) = {:.2f}. A row's expected cost is {:.3g}; this label should save "
                    "{:.2g} of it.\n",
                    printable(question.shown_class), question.p, question.risk, question.saving);
}

/// Returns the class or the command that a typed line names, or nothing if it names neither.
std::optional<Reply> parse_reply(const Classes& classes, std::string_view line, bool can_undo) {
  using enum Reply::Kind;
  if (const auto value = classes.classify(line)) return Reply{kLabel, classes.names[*value]};
  const std::string word = lowercase(line);
  const auto is = [&](std::string_view command) {
    // A command may be shortened to its first letter, unless a class's name starts with that too.
    const auto starts_with_word = [&](const std::string& name) {
      return lowercase(name).starts_with(word);
    };
    return word == command ||
           (word == command.substr(0, 1) && std::ranges::none_of(classes.names, starts_with_word));
  };
  if (is("skip")) return Reply{kSkip};
  if (is("undo") && can_undo) return Reply{kUndo};
  if (is("quit")) return Reply{kQuit};
  return std::nullopt;
}

}  // namespace

DirectOracle interactive_oracle(const Inputs& inputs, const std::vector<std::size_t>& shown,
                                const std::vector<std::string>& skip_labels, Console& console) {
  const auto ask = [&inputs, shown, skip_labels, &console](const Question& question) {
    const Classes& classes = inputs.classes;
    console.show(describe_question(inputs, shown, question));
    while (true) {
      console.show(fmt::format("{}, skip, {}or quit? ",
                               printable(fmt::format("{}", fmt::join(classes.names, ", "))),
                               question.can_undo ? "undo " : ""));
      const std::optional<std::string> reply = read_reply();
      if (!reply) return Reply{Reply::Kind::kQuit};
      const std::string& line = *reply;
      const auto key = key_function(classes.matches_case());
      if (std::ranges::count(skip_labels, key(line), key) > 0)
        return Reply{Reply::Kind::kSkip, std::string(trim(line))};
      if (const auto answer = parse_reply(classes, trim(line), question.can_undo)) return *answer;
      console.show(
          fmt::format("{} is none of these. (--classes names the labels.)\n", quote(trim(line))));
    }
  };
  return {ask, false};
}

}  // namespace prospect
