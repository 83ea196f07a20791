// Imagined answers ("fantasies") to pending queries. The K rows with the best scores are near
// copies of each other, and as a batch do worse than random rows. So while labels are pending,
// several possible sets of answers are imagined, each called a history, and scores are averaged
// over them.
#pragma once

#include "model/pool_state.hpp"

namespace prospect {

/// Draws the imagined answers to one pending row after another. Each history draws from its own
/// prediction. The draws are stratified, so even odds give each answer to half of the histories.
class AnswerDraws {
 public:
  static constexpr Index kHistories = 4;

  /// The state must outlive this.
  explicit AnswerDraws(const PoolState& state);

  /// Returns the sign of the next row's label, with a row for each history and a column for each
  /// classifier. p(history, classifier) gives the probability that the label is positive.
  Matrix next(const std::function<double(Index, Index)>& p);

  [[nodiscard]] Index drawn() const { return drawn_; }

 private:
  const PoolState& state_;
  Rows classes_;  ///< The classes, in the order of their first labels.
  Index drawn_ = 0;
};

/// A few histories, each with its own imagined answer to every pending query.
class Fantasies {
 public:
  /// Starts from the state's own classifiers, and ignores its pending rows. The state must outlive
  /// this.
  explicit Fantasies(const PoolState& state);

  /// Draws a label for the row in each history, and adds it by one EP site update.
  void await(Index row);

  [[nodiscard]] Index awaited() const { return draws_.drawn(); }
  [[nodiscard]] Index histories() const { return std::ssize(histories_); }

  /// Returns the state's classifiers as each history has them, one history after another.
  [[nodiscard]] Classifiers classifiers(Dispatcher& dispatcher) const;

 private:
  const PoolState& state_;
  AnswerDraws draws_;
  std::vector<Mixtures> histories_;
};

}  // namespace prospect
