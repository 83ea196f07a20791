// A command's options, from the command line and a --config file.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/basics.hpp"
#include "prospect/error.hpp"
#include "table/reading.hpp"

namespace prospect {

struct Option {
  std::string name;
  std::string value;  ///< How the help shows its value: "FILE" for a path; empty for a flag.
  std::string help;
  bool repeatable = false;  ///< Whether it may be given several times, with different values.
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// The operands and option values of one command. Options are named without their dashes. Every
/// accessor throws InputError naming the option, its value and what would work.
class Arguments {
 public:
  /// Parses the words after the command's name, and then any --config file. That file may also hold
  /// the keys in `foreign`, which belong to other commands and are ignored.
  Arguments(std::string command, const std::vector<std::string>& words,
            const std::vector<OptionGroup>& groups, const std::vector<std::string>& foreign);

  /// Takes options that a calling program, such as the Python package, has parsed. A path among
  /// them may name one of the `held` tables, which are in memory.
  Arguments(std::string command, std::vector<std::string> operands,
            std::map<std::string, std::vector<std::string>> values,
            std::weak_ptr<const HeldTables> held)
      : command_(std::move(command)),
        operands_(std::move(operands)),
        values_(std::move(values)),
        held_(std::move(held)),
        parsed_(true) {}

  [[nodiscard]] const std::weak_ptr<const HeldTables>& held() const { return held_; }

  /// Returns the positional arguments.
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

  /// Returns the only operand, and throws unless there is exactly one. The help calls it `name`.
  [[nodiscard]] const std::string& operand(const std::string& name) const;

  /// Gives the option this value, unless the command line or the file has given it one.
  void set_default(const std::string& name, const std::string& value) {
    values_.insert({name, {value}});
  }

  /// If an option is repeated, all() returns every value, and the other getters return the last.
  [[nodiscard]] bool flag(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::string required(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::optional<double> number(const std::string& name) const;
  [[nodiscard]] std::optional<Index> count(const std::string& name, Index least,
                                           Index most = std::numeric_limits<Index>::max()) const;

  /// Returns the names that an option lists. On a command line, commas separate them.
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const;

  /// Returns the operands, and the values of every FILE option except `name`.
  [[nodiscard]] std::vector<std::string> files_besides(const std::string& name) const;

  /// Returns a note for each repeatable option whose list in the --config file is replaced by the
  /// command line's. A user may well expect the two lists to add up.
  [[nodiscard]] const std::vector<std::string>& replaced_lists() const { return replaced_lists_; }

  /// Returns action(). If that throws an InputError which names an option from the --config file,
  /// the message gains the file and the line.
  template <class Action>
  [[nodiscard]] auto locating(const Action& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      throw InputError(with_places(error.what()));
    }
  }

 private:
  [[nodiscard]] std::string with_places(const std::string& message) const;
  void read_config(const std::string& path, const std::vector<OptionGroup>& groups,
                   const std::vector<std::string>& foreign);
  [[noreturn]] void refuse(const std::string& fault) const;

  std::string command_;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
  std::multimap<std::string, std::string> places_;  ///< "file:line" of each value from --config.
  std::vector<std::string> file_options_;  ///< The names of the options whose value is a FILE.
  std::vector<std::string> replaced_lists_;
  std::weak_ptr<const HeldTables> held_;
  bool parsed_ = false;  ///< Whether a calling program gave the values, with lists already split.
};

/// Returns the groups, laid out for --help.
std::string describe(const std::vector<OptionGroup>& groups);

}  // namespace prospect
