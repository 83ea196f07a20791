#pragma once

#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

struct Table;

/// Throws InputError if writing the file that `option` names would fail, or would replace a file
/// that the command reads or writes for another purpose.
void check_destination(const Arguments& arguments, const std::string& option);

/// Writes to standard output, and throws if that fails.
void print(const std::string& text);

/// Writes a result that is no table to --output, or else prints it.
void deliver(const Arguments& arguments, const std::string& text);

/// A table of results: on standard output, or once it is complete in the file that an option names.
class Output {
 public:
  explicit Output(const Arguments& arguments, const std::string& option = "output");

  CsvWriter& csv() { return csv_; }

  /// The columns that say which row is meant: row, then line and id where the table has them.
  CsvWriter& row_headings(const Table& table);
  CsvWriter& row_cells(const Table& table, Index row);

  /// Shows the rows so far, if they go to standard output.
  void flush();
  void finish();

 private:
  std::optional<std::string> path_;
  CsvWriter csv_;
};

}  // namespace prospect
