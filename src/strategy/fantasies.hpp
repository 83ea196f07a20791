// The best K scores are near copies of each other, and do worse than random rows. So while labels
// are awaited, several possible sets of answers are imagined, and scores are averaged over them.
#pragma once

#include "model/pool_state.hpp"

namespace prospect {

/// A few histories, each with its own imagined answer to every pending query.
class Fantasies {
 public:
  /// Starts from the state's own classifiers, whatever is pending. The state must outlive this.
  explicit Fantasies(const PoolState& state);

  /// Each history draws the row's label from its own prediction, and takes it in by one site
  /// update. The draws are stratified, so even odds give each answer to half of the histories.
  void await(Index row);

  [[nodiscard]] Index histories() const { return std::ssize(histories_); }

  /// Returns the state's classifiers as each history has them, one history after another.
  [[nodiscard]] Classifiers classifiers(Dispatcher& dispatcher) const;

 private:
  const PoolState& state_;
  /// The classes in order of their first labels, so that their names do not sway a draw.
  Rows classes_;
  std::vector<Mixtures> histories_;
  Index awaited_ = 0;
};

}  // namespace prospect
