// The parameters of something that is registered by name: a strategy, or a query-density model.
//
//   const prospect::Parameter depth{"depth", "3", "how far to look"};  // Gives "mine:depth=5".
//   const int value = std::stoi(settings.at("depth"));                 // In its `make` function.
#pragma once

#include <map>
#include <string>

namespace prospect {

/// One parameter. Its value is text, which the `make` function of its owner interprets.
struct Parameter {
  std::string name;  ///< It is set as "owner:name=value", or on the command line as --name.
  std::string default_value;
  std::string help;
};

/// A value for each parameter.
using Settings = std::map<std::string, std::string, std::less<>>;

}  // namespace prospect
