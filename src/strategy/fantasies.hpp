// The best K scores are near copies of each other, and do worse than random rows. So while labels
// are awaited, several possible sets of answers are imagined, and scores are averaged over them.
#pragma once

#include "model/pool_state.hpp"

namespace prospect {

class Fantasies {
 public:
  /// Starts from the step's own models, whatever is waiting. The step must outlive it.
  explicit Fantasies(const Step& step);

  /// Each history draws the row's label from its own prediction, and takes it in by one site
  /// update. The draws are stratified, so even odds give each answer to half of the histories.
  void await(Index row);

  [[nodiscard]] Index histories() const { return std::ssize(histories_); }

  /// The step's classifiers as each history has them, one history after another.
  [[nodiscard]] Classifiers classifiers(Dispatcher& dispatcher) const;

 private:
  const Step& step_;
  Rows classes_;  ///< In order of their first labels, so that their names do not sway a draw.
  std::vector<Models> histories_;
  Index awaited_ = 0;
};

}  // namespace prospect
