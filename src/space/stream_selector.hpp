// Whether an arriving row is worth a label.
//
// Scores shrink as the model learns, so no fixed threshold would do. A row is instead ranked
// against recent rows under the present model, and accepted if it is within the share that the
// budget allows.
#pragma once

#include <deque>

#include "store/store.hpp"
#include "table/inputs.hpp"

namespace prospect {

struct Pace {
  Index budget = 0;
  double rate = 0.05;             ///< The share of the rows to accept.
  std::optional<Index> length{};  ///< Or else the budget is spread over this many rows.

  /// The share to accept now. It rises when behind, and falls when ahead.
  [[nodiscard]] double share(Index seen, Index accepted) const;
};

class StreamSelector {
 public:
  /// The inputs' pool stands for the stream until that has rows of its own.
  StreamSelector(const Inputs& inputs, Dispatcher& dispatcher);

  [[nodiscard]] Index seen() const { return seen_; }

  /// The score of the first of `ahead`, and the share of the recent rows that beat it. The other
  /// lines are the rows that follow; scoring them together is quicker and changes nothing. All are
  /// scaled.
  std::pair<double, double> rank(const Strategy& strategy, Learner& learner,
                                 const std::function<Matrix()>& ahead, const Matrix& waiting);

  /// False only if the row at that position is still remembered, and was another.
  [[nodiscard]] bool may_have_seen(Index position, const Vector& row) const {
    return seen_ - position > std::ssize(window_) || window_.end()[position - seen_] == row;
  }

  /// Counts that row as seen.
  void pass(const Vector& row, Learner& learner);

  /// Call it whenever the model or the waiting rows have changed.
  void forget_scores();

  /// As the group /stream.
  void store(Document& document) const;
  void restore(const Document& document, Learner& learner);

  /// Gives the learner the present targets.
  void aim(Learner& learner) const;

 private:
  /// Every third row of the window as it was at the last milestone, or the other rows.
  [[nodiscard]] Matrix reference(bool yardstick) const;

  const Inputs& inputs_;
  Dispatcher& dispatcher_;
  Index seen_ = 0;
  std::deque<Vector> window_;
  std::optional<std::vector<double>> yardstick_;  ///< Its scores.
  std::deque<double> scores_;                     ///< Of the rows ahead.
};

}  // namespace prospect
