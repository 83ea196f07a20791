// What prospect's own strategies see beyond the public Situation.
#pragma once

#include "lookahead/problem.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/strategy.hpp"

namespace prospect {

/// A model, and what it says of every row of the pool.
struct Belief {
  Shared<Mixture> model;
  Shared<Marginals> pool;
};

struct Internals {
  Belief belief;
  RowSet candidates;
  RowSet targets;  ///< The rows whose risk counts.
  Dispatcher& dispatcher;
};

/// A strategy whose score is a fall in risk, so that the risk itself can be reported.
class RiskStrategy : public Strategy {
 public:
  [[nodiscard]] virtual double present_risk(const Situation& situation) const = 0;
};

/// A strategy that a study judges by its own classifier rather than by the Gaussian process.
class OwnClassifier {
 public:
  virtual ~OwnClassifier() = default;

  /// For each row of `table`; the decision is "positive" from 0 up.
  [[nodiscard]] virtual Vector decision_values(const Labelled& data, const Costs& costs,
                                               const Matrix& table) const = 0;
};

/// score(row) for each candidate.
template <class Score>
std::vector<double> score_each(const Situation& situation, Score score) {
  std::vector<double> scores;
  scores.reserve(situation.candidates.size());
  for (const Index row : situation.candidates) scores.push_back(score(row));
  return scores;
}

}  // namespace prospect
