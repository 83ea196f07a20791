// The columns that a history has only under some options: those of numbers, of a search and of an
// audit. `run` and `status` print the same ones.
#pragma once

#include "run/history.hpp"
#include "store/checkpoint.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

class HistoryColumns {
 public:
  /// Chooses the columns from the options in a run's identity.
  explicit HistoryColumns(const Identity& run);

  /// Returns `usual`, and then the headings of these columns.
  [[nodiscard]] Texts headings(Texts usual = {}) const;

  void write(const Entry& entry, CsvWriter& csv) const;

  /// Writes the last known value of each column.
  void write_latest(const History& history, CsvWriter& csv) const;

 private:
  std::vector<std::pair<std::string, double Entry::*>> columns_;
};

}  // namespace prospect
