// Decides whether an arriving row of a stream is worth a label.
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
  /// `problem` must have been set up for `stream`, of which only the rate, length and budget are
  /// read. The sample's rows that are not in `labelled` fill the window at first. `own_targets`
  /// says that the user gave targets, which are then never replaced.
  StreamSelector(const StreamSpace& stream, const ScaledProblem& problem, const Rows& labelled,
                 bool own_targets, std::uint64_t seed);

  [[nodiscard]] Index seen() const { return seen_; }

  /// Returns the number of rows until the next milestone, when the reference rows and targets
  /// change.
  [[nodiscard]] Index rows_to_milestone() const;

  /// Returns the next row's pick, without its query, and whether the row is worth a label. `row` is
  /// that row, scaled. `ahead` holds it and any rows that follow, in the user's units, so that they
  /// can be scored together.
  std::pair<Pick, bool> judge(const Matrix& row, const MatrixView& ahead,
                              const AskRequest& request);

  /// Counts a scaled row as seen. At a milestone, the state gets new targets.
  void pass(const Vector& row, bool accepted, PoolState& state);

  /// Drops the cached scores. It must be called whenever the model or the pending rows have
  /// changed.
  void forget_scores();

  /// Gives the state the present targets.
  void set_targets(PoolState& state) const;

  [[nodiscard]] StreamPosition position() const;

  /// Resumes from a position. Throws InputError if a stream of this width cannot be in it.
  void restore(const StreamPosition& position);

 private:
  /// Returns part of the window as it was at the last milestone: with `every_third` the reference
  /// rows, and otherwise the targets.
  [[nodiscard]] Matrix recent_rows(bool every_third) const;

  /// Returns the fraction of rows to accept at present. It rises if too few have been accepted so
  /// far, and falls if too many have.
  [[nodiscard]] double share_to_accept() const;

  /// Returns the fraction of the reference rows that beat a score. Scores that differ by no more
  /// than rounding plus `tolerance` are tied, and ties are broken at random.
  [[nodiscard]] double share_above(double score, double tolerance) const;

  double rate_;
  Index length_;
  Index budget_;
  bool own_targets_;
  std::uint64_t seed_;
  Index width_;
  Index seen_ = 0;
  Index accepted_ = 0;
  std::deque<Vector> window_;  ///< The latest rows, scaled, the oldest first.
  /// The reference rows' scores, once known.
  std::optional<std::vector<double>> reference_scores_;
  /// The scaled rows that are expected next, with the picks that were computed for them in advance.
  std::deque<std::pair<Vector, Pick>> scored_;
};

}  // namespace prospect
