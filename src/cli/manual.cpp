#include "cli/manual.hpp"

#include <fmt/format.h>

#include "prospect/version.hpp"

namespace prospect {
namespace {

/// Returns the text, escaped for roff. Each line starts with \&, so that none is read as a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\n' ? "\n\\&" : std::string(1, c);
  return escaped;
}

}  // namespace

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "prospect chooses the rows that are most worth labelling.\n\n"
      "Usage: [mpirun -np N] prospect COMMAND [options]\n\nCommands:\n";
  for (const Command& command : commands)
    text += fmt::format("  {:<17}{}\n", command.name, command.summary);
  return text + "\nExample:\n  prospect suggest pool.csv\n\n`prospect COMMAND --help` says more.\n";
}

std::string help(const Command& command) {
  return fmt::format("prospect {}: {}\n\nUsage: prospect {} {} [options]\n\n{}{}\nExample:\n  {}\n",
                     command.name, command.summary, command.name, command.usage, command.details,
                     describe(command.options), command.example);
}

std::string man_page(const std::vector<Command>& commands) {
  std::string text = fmt::format(
      ".TH PROSPECT 1 \"\" \"prospect {}\"\n.SH NAME\nprospect \\- choose the rows that are most "
      "worth labelling\n"
      ".SH SYNOPSIS\n[mpirun \\-np N] \\fBprospect\\fR COMMAND [options]\n.SH COMMANDS\n",
      version());
  for (const Command& command : commands) {
    text += fmt::format(
        ".SS {}\n{}.\n.PP\n.nf\n{}\n.fi\n", roff("prospect " + command.name + ' ' + command.usage),
        roff(command.summary), roff(command.details + "\nExample: " + command.example));
    for (const OptionGroup& group : command.options) {
      for (const Option& option : group.options)
        text += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff("--" + option.name),
                            roff(option.value), roff(option.help));
    }
  }
  return text +
         ".SH EXIT STATUS\n0 when done; 2 for bad usage or input; 75 when stopped and resumable; 1 "
         "for any other failure.\n";
}

std::string completion(const std::vector<Command>& commands) {
  std::string cases;
  std::string first_words;
  std::string second_words;
  for (const Command& command : commands) {
    const std::size_t space = command.name.find(' ');
    first_words += command.name.substr(0, space) + ' ';
    if (space != std::string::npos) second_words += command.name.substr(space);
    cases += fmt::format("    '{} '*) words='", command.name);
    for (const OptionGroup& group : command.options) {
      for (const Option& option : group.options) cases += "--" + option.name + ' ';
    }
    cases += "' ;;\n";
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_prospect() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=''
  if ((COMP_CWORD == 1)); then
    words='{}'
  elif ((COMP_CWORD == 2)) && [[ ${{COMP_WORDS[1]}} == density ]]; then
    words='{}'
  elif [[ $word == -* ]]; then
    case "${{COMP_WORDS[*]:1}}" in
{}    esac
  fi
  # shellcheck disable=SC2207 # No word has a space, and zsh has no mapfile.
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _prospect prospect
)sh",
                     first_words, second_words, cases);
}

}  // namespace prospect
