// The parameters of something that is registered by name: a strategy, or a query-density model.
//
//   const prospect::Parameter depth{"depth", "3", "how far to look"};  // Gives "mine:depth=5".
//   const int value = std::stoi(settings.at("depth"));                 // In its `make` function.
#pragma once

#include <map>
#include <string>

namespace prospect {

/// The declaration of one parameter. Its value is text, which the `make` function of the strategy
/// or model parses.
struct Parameter {
  std::string name;  ///< The name in "owner:name=value", and in the command-line option --name.
  std::string default_value;
  std::string help;  ///< The description that --help prints.
};

/// The value of each parameter, by name. A parameter that the user left out has its default.
using Settings = std::map<std::string, std::string, std::less<>>;

}  // namespace prospect
