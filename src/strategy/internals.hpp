// What prospect's own strategies see beyond the public Situation.
#pragma once

#include "lookahead/problem.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/strategy.hpp"

namespace prospect {

/// A model, and what it says of every row.
struct Belief {
  Shared<Mixture> model;
  Shared<Marginals> pool;
  Shared<Marginals> targets;  ///< Of the table that the targets are in, which is often the pool.
};

/// `targets` is null unless they are a table of their own.
Belief believe(Shared<Mixture> model, const Shared<Matrix>& pool, const Shared<Matrix>& targets,
               Dispatcher& dispatcher);

struct Internals {
  Belief belief;
  RowSet candidates;
  RowSet targets;  ///< The rows whose risk counts.
  Dispatcher& dispatcher;
};

/// A strategy whose score is a fall in risk, so that the risk itself can be reported.
class RiskStrategy : public Strategy {
 public:
  /// The mean of score() over situations that differ only in their belief. Taken together, they
  /// still need exact scores for a few candidates only.
  [[nodiscard]] virtual std::vector<double> mean_score(
      std::span<const Situation> situations) const = 0;
  [[nodiscard]] virtual double present_risk(const Situation& situation) const = 0;

  [[nodiscard]] std::vector<double> score(const Situation& situation) const final {
    return mean_score({&situation, 1});
  }
};

/// A strategy that makes no use of the Gaussian process. A batch is simply its best scores.
class ModelFreeStrategy : public Strategy {};

/// One that a study judges by its own classifier.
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
