// A table that comes in a row at a time. Between its rows, a line "label,ROW,TEXT" gives the label
// of an earlier one.
#pragma once

#include <deque>
#include <exception>

#include "table/encoder.hpp"

namespace prospect {

/// Returns a source that gives the lines of standard input as they come. While it waits it calls
/// `idle`. A request to stop soon ends it, and one to stop now throws Cancelled.
CsvReader::Source live_input(std::function<void()> idle);

/// One line of a stream: a row, or a late label for an earlier row.
struct StreamLine {
  std::optional<Index> answered_row{};  ///< If it is set, the line only gives that row's label.
  std::string label{};
  std::string place{};
  Vector features{};  ///< The row's features, in the user's units.
  std::string id{};
  std::string text{};  ///< The header and the row, for an oracle.
};

/// Reads a stream's lines, and encodes each row as the pool's rows are encoded.
class StreamReader {
 public:
  /// Reads the header. Throws InputError if it lacks one of the pool's features.
  StreamReader(CsvReader::Source source, const Table& pool, const TableOptions& options);

  [[nodiscard]] bool has_ids() const { return id_.has_value(); }

  /// Returns the lines that have come and are not taken yet, 48 at most. It waits for the first, so
  /// the result is empty only at the end. A faulty line throws InputError only once all before it
  /// are taken.
  const std::deque<StreamLine>& ahead();
  /// Removes and returns the first line of ahead(), which must not be empty.
  StreamLine take();

  /// Says what was missing or new in the rows so far.
  void note_repairs(const Notes& notes) const;

 private:
  StreamLine read();

  TableOptions options_;
  CsvReader csv_;
  RowEncoder encode_;
  std::optional<Index> label_;
  std::optional<Index> id_;
  std::deque<StreamLine> queue_;
  std::exception_ptr fault_;
  Index imputed_ = 0;
};

}  // namespace prospect
