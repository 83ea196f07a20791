// Writes the results of commands, to standard output or to files.
#pragma once

#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "store/files.hpp"
#include "table/classes.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

struct Table;

/// Throws InputError if writing the file that `option` names would fail, or would replace a file
/// that the command reads or writes for another purpose. `--output -` names no file.
void check_destination(const Arguments& arguments, const std::string& option);

/// Writes to standard output, and throws if that fails.
void print(const std::string& text);

/// Writes a result that is not a table to --output, or else prints it.
void write_result(const Arguments& arguments, const std::string& text);

/// Returns a lower bound with three decimals. It is rounded down, so that it stays a bound.
std::string format_lower_bound(double bound);

/// With more than two classes, these give a column p_NAME for each: its heading, and its cell.
std::vector<std::string> class_headings(const Classes& classes);
void write_classes(std::span<const double> p, CsvWriter& csv);

/// A table of results. It goes to standard output, or once complete to the file that `option`
/// names.
class Output {
 public:
  explicit Output(const Arguments& arguments, const std::string& option = "output");

  /// Makes a table for a file that does not exist yet.
  explicit Output(const std::string& path);

  CsvWriter& csv() { return csv_; }

  /// These write the columns that name a row: `row`, then `line` and `id` if the table has them.
  CsvWriter& row_headings(const Table& table);
  CsvWriter& row_cells(const Table& table, Index row);

  /// Writes a heading for each parameter, and then the headings in `ours`. If one of those has the
  /// same name as a parameter, it is printed as query_NAME.
  CsvWriter& point_headings(const std::vector<std::string>& parameters,
                            const std::vector<std::string>& ours);

  /// Shows the rows so far, if they go to standard output.
  void flush();

  /// Prints the rows so far, or appends them to a draft of the file, so that they need no memory.
  void spill();

  /// Users type their answers into the file of suggestions. If the file that finish() will replace
  /// has any in `column`, this copies it to FILE.previous, and says so.
  void keep_answers(const std::string& column, const Notes& notes) const;

  /// Prints the remaining rows, or writes the whole file.
  void finish();

 private:
  std::optional<std::string> path_;  ///< Empty for standard output.
  CsvWriter csv_;
  std::optional<FileWriter> file_;
};

}  // namespace prospect
