#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "prospect/error.hpp"

namespace prospect::test {

/// A path within the source tree.
std::string source(const std::string& relative);

/// A folder that lasts as long as the object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + '/' + name; }
  /// Returns the path.
  std::string write(const std::string& name, const std::string& contents);

 private:
  std::string folder_;
};

using Record = std::map<std::string, std::string>;
std::vector<Record> parse_csv(const std::string& text);
std::vector<std::string> column(const std::string& csv, const std::string& name);
std::vector<double> numbers(const std::string& csv, const std::string& name);

/// The message of the InputError that `action` throws.
std::string refusal(const std::function<void()>& action);

/// Matches text that holds every piece.
testing::Matcher<std::string> says(const std::vector<std::string>& pieces);

}  // namespace prospect::test
