#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <sstream>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/config_line.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/text_file.hpp"

namespace prospect {
namespace {

namespace po = boost::program_options;

po::options_description to_boost(const std::vector<OptionGroup>& groups) {
  constexpr unsigned kWidth = 100;
  po::options_description all(kWidth);
  for (const OptionGroup& group : groups) {
    po::options_description described(group.title, kWidth);
    for (const Option& option : group.options) {
      if (option.value.empty()) {
        described.add_options()(option.name.c_str(), option.help.c_str());
      } else {
        described.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.value),
                                option.help.c_str());
      }
    }
    all.add(described);
  }
  return all;
}

const Option* find_option(const std::vector<OptionGroup>& groups, const std::string& name) {
  for (const OptionGroup& group : groups) {
    const auto found = std::ranges::find(group.options, name, &Option::name);
    if (found != group.options.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

Arguments::Arguments(std::string command, const std::vector<std::string>& words,
                     const std::vector<OptionGroup>& groups,
                     const std::vector<std::string>& foreign)
    : command_(std::move(command)) {
  // Abbreviations are refused, as an option added later would break the scripts that use them.
  constexpr int kStyle = po::command_line_style::allow_long |
                         po::command_line_style::long_allow_adjacent |
                         po::command_line_style::long_allow_next;
  const po::options_description known = to_boost(groups);
  std::vector<po::option> parsed;
  try {
    parsed = po::command_line_parser(words).options(known).style(kStyle).run().options;
  } catch (const po::error& error) {
    refuse(printable(error.what()));
  }
  for (const po::option& word : parsed) {
    if (word.string_key.empty()) {
      operands_.push_back(word.value[0]);
      continue;
    }
    std::vector<std::string>& values = values_[word.string_key];
    values.push_back(word.value.empty() ? "true" : word.value[0]);
    if (values.back().starts_with("--")) refuse(fmt::format("--{} needs a value", word.string_key));
    if (values.back() != values.front() && !find_option(groups, word.string_key)->repeatable) {
      refuse(fmt::format("--{} is given twice, with different values", word.string_key));
    }
  }
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (option.value == "FILE") file_options_.push_back(option.name);
    }
  }
  if (const auto path = text("config")) read_config(*path, groups, foreign);
}

void Arguments::read_config(const std::string& path, const std::vector<OptionGroup>& groups,
                            const std::vector<std::string>& foreign) {
  decltype(values_) from_file;
  Index number = 0;
  const std::string contents = decode_text(printable(path), read_file(path));
  for (std::string_view rest = contents; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::string place = fmt::format("{}:{}", printable(path), ++number);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) {
      throw InputError(fmt::format("{}: {} is not of the form key = value", place, quote(line)));
    }
    const std::string key = config_key(line.substr(0, equals));
    const Option* option = find_option(groups, key);
    if (option == nullptr && std::ranges::count(foreign, key) > 0) continue;
    if (option == nullptr || key == "config") {
      throw InputError(fmt::format(
          "{}: {} is no key; keys are the options of `prospect {} --help`, without the dashes",
          place, quote(key), command_));
    }
    if (from_file.contains(key) && !option->repeatable) {
      throw InputError(fmt::format("{}: {} is set twice; keep one line", place, quote(key)));
    }
    from_file[key].push_back(config_value(*option, line.substr(equals + 1)));
    if (!values_.contains(key)) places_.emplace(key, place);
  }
  values_.merge(from_file);  // This leaves behind the options that the command line gave too.
  for (auto& [name, unused] : from_file) {
    std::erase_if(unused, [given = all(name)](const std::string& value) {
      return std::ranges::count(given, value) > 0;
    });
    if (unused.empty() || !find_option(groups, name)->repeatable) continue;
    replaced_lists_.push_back(fmt::format(
        "--{} on the command line replaces the list in {}, so {} will not be used; to use them "
        "all, give them in one place",
        name, printable(path), quote_all(unused)));
  }
  // A flag that the file turns off counts as not given, so that it conflicts with no other option.
  for (const auto& [name, place] : places_) {
    if (find_option(groups, name)->value.empty() && !flag(name)) values_.erase(name);
  }
}

std::string Arguments::with_places(const std::string& message) const {
  std::string located = message;
  for (const auto& [name, place] : places_) {
    const std::size_t at = message.find("--" + name);
    if (at == std::string::npos) continue;
    const char next = message[at + 2 + name.size()];
    const std::string remark = fmt::format(" ({} sets {})", place, name);
    if (next != '-' && (next < 'a' || next > 'z') && message.find(remark) == std::string::npos)
      located += remark;
  }
  return located;
}

void Arguments::refuse(const std::string& fault) const {
  throw InputError(fmt::format("{}; see `prospect {} --help`", fault, command_));
}

const std::string& Arguments::operand(const std::string& name) const {
  if (operands_.empty()) refuse(fmt::format("{} needs a {}", command_, name));
  if (operands_.size() > 1) {
    refuse(fmt::format("{} takes one {}, but got {}", command_, name, quote_all(operands_)));
  }
  return operands_[0];
}

bool Arguments::flag(const std::string& name) const {
  return locating([&] {
    return one_of<bool>(name, lowercase(text(name).value_or("false")),
                        {{"true", true},
                         {"false", false},
                         {"yes", true},
                         {"no", false},
                         {"1", true},
                         {"0", false}});
  });
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : std::vector<std::string>();
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  if (parsed_) return all(name);
  std::vector<std::string> names;
  for (const std::string& value : all(name))
    std::ranges::copy(split(value, ','), std::back_inserter(names));
  return names;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::string Arguments::required(const std::string& name) const {
  const auto value = text(name);
  if (!value) refuse(fmt::format("{} needs --{}", command_, name));
  return *value;
}

std::optional<double> Arguments::number(const std::string& name) const {
  const auto value = text(name);
  return locating(
      [&] { return value ? std::optional(finite_number(name, *value)) : std::nullopt; });
}

std::optional<Index> Arguments::count(const std::string& name, Index least, Index most) const {
  const auto value = text(name);
  return locating([&] {
    return value ? std::optional(whole_number(name, *value, least, most)) : std::nullopt;
  });
}

std::vector<std::string> Arguments::files_besides(const std::string& name) const {
  std::vector<std::string> files = operands_;
  for (const std::string& option : file_options_) {
    if (option != name) std::ranges::copy(all(option), std::back_inserter(files));
  }
  return files;
}

std::string describe(const std::vector<OptionGroup>& groups) {
  std::ostringstream text;
  text << to_boost(groups);
  return text.str();
}

}  // namespace prospect
