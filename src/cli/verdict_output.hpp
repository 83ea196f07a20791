#pragma once

#include <map>
#include <set>

#include "cli/arguments.hpp"
#include "run/verdicts.hpp"
#include "store/files.hpp"
#include "store/write_lock.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

/// Writes a stream's verdicts as they come, to standard output or to --output. A resumed stream
/// appends the verdicts that the file lacks, and a new stream replaces the file.
class VerdictOutput : public VerdictSink {
 public:
  /// Checks and locks the file, which stays as it is until open(). Throws InputError.
  explicit VerdictOutput(const Arguments& arguments);

  /// Asks for the column `id`. A file that is added to keeps the columns that it has.
  void show_ids() { ids_ = true; }

  /// Throws InputError if the file to be added to holds something other than verdicts.
  Index open(bool resumed) override;
  [[nodiscard]] std::optional<bool> earlier(Index row) const override;
  void write(const Verdict& verdict) override;
  void flush() override;

 private:
  /// Records which rows the file has, and mends a last line that was cut off.
  void read_earlier();

  std::string path_;
  std::optional<WriteLock> lock_;  ///< Only a regular file has one.
  CsvWriter csv_;
  bool ids_ = false;
  /// For each run of consecutive rows in the file, this maps one past its last row to its first.
  std::map<Index, Index> spans_;
  std::set<Index> accepted_;  ///< The rows that the file gives as accepted.
};

}  // namespace prospect
