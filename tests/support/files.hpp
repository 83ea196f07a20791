// Scratch folders, the parsing of CSV output, and checks of error messages.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "prospect/error.hpp"

namespace prospect::test {

/// Returns the full path of a file in the source tree.
std::string source(const std::string& relative);

/// A temporary folder, which is removed with its contents when the object is destroyed.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + '/' + name; }
  /// Writes a file in the folder, and returns its path.
  std::string write(const std::string& name, const std::string& contents);

 private:
  std::string folder_;
};

/// One row of a CSV table, by the names of its columns.
using Record = std::map<std::string, std::string>;
std::vector<Record> parse_csv(const std::string& text);

/// These return one column of CSV text, as cells or as numbers.
std::vector<std::string> column(const std::string& csv, const std::string& name);
std::vector<double> numbers(const std::string& csv, const std::string& name);

/// Returns the message of the InputError that `action` throws, or "(nothing was refused)".
std::string refusal(const std::function<void()>& action);

/// Matches text that holds every piece.
testing::Matcher<std::string> says(const std::vector<std::string>& pieces);

}  // namespace prospect::test
