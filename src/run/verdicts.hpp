#pragma once

#include <optional>

#include "base/basics.hpp"

namespace prospect {

/// A Verdict says whether a row of a stream is to be labelled.
struct Verdict {
  Index row;
  std::string id;
  bool accepted;
};

/// A VerdictSink is where a stream's verdicts go. It may hold those of earlier starts.
class VerdictSink {
 public:
  virtual ~VerdictSink() = default;

  /// The experiment calls this once, before write(), when the checkpoint has been locked and found
  /// to fit. Returns the first row number beyond the verdicts that it holds already.
  virtual Index open(bool resumed) = 0;

  /// Returns whether an earlier start accepted this row, or nothing if the sink holds no verdict on
  /// it.
  [[nodiscard]] virtual std::optional<bool> earlier(Index row) const = 0;

  /// Adds a verdict, which may stay in a buffer until flush().
  virtual void write(const Verdict& verdict) = 0;
  virtual void flush() = 0;
};

}  // namespace prospect
