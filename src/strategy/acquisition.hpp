// What prospect's own strategies see beyond the public Situation.
#pragma once

#include <optional>
#include "lookahead/information.hpp"
#include "lookahead/problem.hpp"
#include "model/predict.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/strategy.hpp"

namespace prospect {

struct Internals {
  Belief belief;
  RowSet candidates;
  RowSet targets;  ///< The rows whose risk counts.
  Dispatcher& dispatcher;
  const Notes& notes;
};

/// A strategy whose score is a fall in risk, so that the risk itself can be reported.
class RiskStrategy : public Strategy {
 public:
  /// The mean of score() over situations that differ only in belief and costs. Taken together, they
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

/// One whose score of a row depends on no other candidate, and is smooth in the row's features.
class Smooth {
 public:
  /// What SmoothScore is to measure: information, or else the fall in a loss.
  struct Aim {
    std::optional<About> about{};
    Loss loss = Loss::kCost;
  };

  virtual ~Smooth() = default;
  [[nodiscard]] virtual Aim aim() const = 0;
};

/// One that a study judges by its own classifier.
class OwnClassifier {
 public:
  virtual ~OwnClassifier() = default;

  /// For each row of `table`; the decision is "positive" from 0 up.
  [[nodiscard]] virtual Vector decision_values(const Labelled& data, const Costs& costs,
                                               const MatrixView& table) const = 0;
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
