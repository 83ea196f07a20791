// Whether an arriving row is worth a label.
//
// Scores shrink as the model learns, so no fixed threshold would do. A row is instead ranked
// against recent rows under the present model, and accepted if it is within the share that the
// budget allows. Of the recent rows, every third is kept for that ranking, and the others are the
// targets.
#pragma once

#include <deque>

#include "model/fitted_model.hpp"
#include "space/space.hpp"

namespace prospect {

/// The part of a stream's Learner that changes as rows pass.
class StreamSelector {
 public:
  /// `problem` was set up for `stream`, of which only the pace is read. Its unlabelled rows stand
  /// for the stream until that has rows of its own. With `own_targets` it leaves the targets alone.
  StreamSelector(const StreamSpace& stream, const ScaledProblem& problem, const Rows& labelled,
                 bool own_targets, std::uint64_t seed);

  [[nodiscard]] Index seen() const { return seen_; }

  /// Returns how many rows can pass before the targets change.
  [[nodiscard]] Index rows_to_milestone() const;

  /// Returns the next row's pick, without its query, and whether it is worth a label. `row` is that
  /// row, scaled. `ahead` has it and any that follow in the user's units, to be scored together.
  std::pair<Pick, bool> judge(const Matrix& row, const MatrixView& ahead,
                              const AskRequest& request);

  /// Counts a scaled row as seen. The state gets any new targets.
  void pass(const Vector& row, bool accepted, PoolState& state);

  /// Drops the cached scores. It must be called whenever the model or the pending rows have
  /// changed.
  void forget_scores();

  /// Gives the state the present targets.
  void set_targets(PoolState& state) const;

  [[nodiscard]] StreamPosition position() const;

  /// Throws InputError if the position is none that a stream of this width can be in.
  void restore(const StreamPosition& position);

 private:
  /// Returns every third row of the window as it was at the last milestone, or else the others.
  [[nodiscard]] Matrix recent_rows(bool every_third) const;

  /// Returns the share of the rows to accept now. It rises when behind, and falls when ahead.
  [[nodiscard]] double share_to_accept() const;

  /// Returns the share of the reference rows that beat a score. Ties are broken at random.
  [[nodiscard]] double share_above(double score, double least_gap) const;

  double rate_;
  Index length_;
  Index budget_;
  bool own_targets_;
  std::uint64_t seed_;
  Index width_;
  Index seen_ = 0;
  Index accepted_ = 0;
  std::deque<Vector> window_;
  std::optional<std::vector<double>> reference_scores_;
  std::deque<std::pair<Vector, Pick>> scored_;  ///< The scaled rows that are expected next.
};

}  // namespace prospect
