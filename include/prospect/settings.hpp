// The parameters of something that is registered by name: a strategy, or a query-density model.
//
//   const prospect::Parameter depth{"depth", "3", "how far to look"};  // Gives "mine:depth=5".
//   const int value = std::stoi(settings.at("depth"));                 // In its `make` function.
#pragma once

#include <map>
#include <string>

namespace prospect {

struct Parameter {
  std::string name;  ///< Set as "owner:name=value", or on the command line as --name.
  std::string default_value;
  std::string help;
};

/// A value for each parameter.
using Settings = std::map<std::string, std::string, std::less<>>;

}  // namespace prospect
