// A table that comes in a row at a time. Between its rows, a line "label,ROW,TEXT" gives the label
// of an earlier one.
#pragma once

#include <deque>
#include <exception>

#include "table/encoder.hpp"

namespace prospect {

/// Returns the length of the whole records at the text's start. A quote opens only where a cell
/// does.
std::size_t whole_records(std::string_view text);

/// Returns a source that gives the lines of standard input as they come. While it waits it calls
/// `idle`. A request to stop soon ends it, and one to stop now throws Cancelled.
CsvReader::Source live_input(std::function<void()> idle);

struct StreamLine {
  std::optional<Index> answers{};  ///< If it is set, the line only gives that row's label.
  std::string label{};
  std::string place{};
  Vector features{};  ///< They are in the user's units.
  std::string id{};
  std::string text{};  ///< The header and the row, for an oracle.
};

class StreamReader {
 public:
  /// Reads the header. The pool must outlive it.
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
