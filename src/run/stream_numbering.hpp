// A stream's rows are numbered over all the inputs that one checkpoint has had.
//
// A row's position is the count of rows that were decided before it. Its number is what the user
// sees, and equals its position until a start is killed. Dropped rows are not saved one by one, so
// the checkpoint instead reserves a block of numbers before any of them is printed. After a kill
// the next new input begins beyond that block, and no number ever stands for two rows.
#pragma once

#include "store/store.hpp"

namespace prospect {

class StreamNumbering {
 public:
  /// Returns whether an input began at this position.
  [[nodiscard]] bool starts_input(Index position) const;

  /// Returns the position of the first input, from position `from` on, that began with the row
  /// whose fingerprint this is. If there is none, a new input begins at `seen`, after all decided
  /// rows.
  Index locate(const std::string& fingerprint, Index from, Index seen);

  /// Returns the number of the row at this position.
  [[nodiscard]] Index number(Index position) const;

  /// Records that the numbers below `end` may have been printed.
  void mark_used(Index end) { used_ = std::max(used_, end); }

  /// Returns whether the latest save keeps later inputs from using this number.
  [[nodiscard]] bool is_saved(Index number) const { return number < saved_; }

  /// Writes to the group /stream. With `reserve`, the rest of the present block counts as used.
  void store(Document& document, bool reserve) const;

  /// Records that what store() gives has been saved.
  void confirm(bool reserve) { saved_ = next_number(reserve); }

  /// Reads what store() wrote, when `seen` rows had been decided. Throws InputError.
  void restore(const Document& document, Index seen);

 private:
  /// Returns the first number that a save leaves free for a later input.
  [[nodiscard]] Index next_number(bool reserve) const;

  Texts first_rows_;  ///< The fingerprint of each input's first row.
  Rows starts_;       ///< The position of each of those rows.
  Rows numbers_;      ///< The number of each of those rows.
  Index used_ = 0;    ///< The numbers below this may have been printed.
  Index saved_ = 0;   ///< The latest save counts the numbers below this as used.
};

}  // namespace prospect
