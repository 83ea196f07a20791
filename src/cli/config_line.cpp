#include "cli/config_line.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"

namespace prospect {
namespace {

/// Returns the contents of a quoted string, or of a list of them, if nothing but a comment follows.
std::optional<std::string> without_quotes(std::string_view text) {
  std::string value;
  while (text.starts_with('"') || text.starts_with('\'')) {
    const std::size_t end = text.find(text[0], 1);
    if (end == std::string_view::npos) break;
    value += text.substr(1, end - 1);
    text = trim(text.substr(end + 1));
    if (text.empty() || text[0] == '#' || text == ";" || text.starts_with("; ")) return value;
    if (text[0] != ',') break;
    value += ',';
    text = trim(text.substr(1));
  }
  return {};
}

/// Returns whether the quotes in `written` enclose a whole command line, and not the path of a
/// program.
bool encloses_command_line(std::string_view written, const std::string& inside) {
  std::error_code ignored;
  const std::string_view after = trim(written.substr(std::min(inside.size() + 2, written.size())));
  return (after.empty() || after[0] == '#') && inside.find(' ') != std::string::npos &&
         inside.find_first_of("$`") > inside.find(' ') && !std::filesystem::exists(inside, ignored);
}

/// Returns whether the option's value is free text, such as the name of a file, column or class.
bool takes_free_text(const Option& option) {
  return option.value == "FILE" || option.value == "FOLDER" || option.value == "TEXT" ||
         option.value.starts_with("A,B") || option.name.ends_with("-column");
}

/// Returns whether the option's value is one of a fixed set of words.
bool takes_keyword(const Option& option) {
  return option.value == "HOW" || option.value == "WHAT" || option.value == "FORM" ||
         option.name == "kernel";
}

}  // namespace

std::string config_key(std::string_view written) {
  std::string key = lowercase(trim(written));
  std::ranges::replace(key, '_', '-');
  return key.starts_with("--") ? key.substr(2) : key;
}

std::string config_value(const Option& option, std::string_view written) {
  written = trim(written);
  const std::optional<std::string> inside = without_quotes(written);
  if (option.value == "COMMAND" || option.name == "command")
    return inside && encloses_command_line(written, *inside) ? *inside : std::string(written);
  // A value with = in it is a strategy with its settings, which may include a command.
  const bool is_text = takes_free_text(option) || written.find('=') < written.find_first_of("#;");
  const std::size_t comment = is_text ? std::min(written.find("  #"), written.find("\t#"))
                                      : std::min({written.find(" #"), written.find("\t#"),
                                                  written.find(" ;"), written.find("\t;")});
  const std::string value = inside.value_or(std::string(trim(written.substr(0, comment))));
  return takes_keyword(option) ? lowercase(value) : value;
}

}  // namespace prospect
