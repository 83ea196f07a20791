// A study's results are curves, which are stored in its checkpoint and summarised by strategy.
#pragma once

#include <optional>

#include "store/store.hpp"
#include "study/metrics.hpp"

namespace prospect {

/// These are one strategy's curves. Each metric has a row for each run and a column for each step.
struct Curves {
  std::string strategy;
  std::array<Matrix, kMetrics> metrics;

  /// Returns whether the run has been made. Until then its figures are all NaN.
  [[nodiscard]] bool has_run(Index run) const { return !std::isnan(metrics[kAccuracy](run, 0)); }
};

struct StudyResults {
  Rows queries;                ///< The number of queries made by each step.
  std::vector<Curves> curves;  ///< Each strategy's curves. "random" is among them.
  /// The top line, which is the best to be hoped for and has a single step. It is the Bayes rule
  /// where that is known, and otherwise the model given the whole pool, or 1,000 of its rows.
  Curves top;
  bool hindsight = false;  ///< Whether the hyperparameters were tuned on labels not bought.
  bool finds = false;      ///< Whether the goal is to find positives.

  [[nodiscard]] Index runs() const { return top.metrics[kAccuracy].rows(); }

  /// Extends every curve to this many runs, with NaN for those that are still to be made.
  void resize(Index runs);

  void store(Document& document) const;
  static StudyResults load(const Document& document);
};

/// A StrategySummary reduces one strategy's curves to a few figures. Each Spread is over the runs,
/// and all but `found` are of the mean of a run's curve over its steps.
struct StrategySummary {
  std::string strategy;
  Spread accuracy;
  Spread cost;
  Spread auc;
  Spread gain;  ///< The mean accuracy less random's, run by run.
  double final_accuracy;
  /// The deficiency is area(top - strategy) / area(top - random), of the mean accuracy curves.
  double deficiency;
  double global_score;  ///< Twice the mean AUC, less 1.
  double target_accuracy;
  /// The mean curve first reaches the target after this many queries. It is NaN if it never does.
  double labels_to_target;
  double labels_saved;  ///< Random's labels_to_target less the strategy's.
  Spread found;         ///< The number of positives that a run has bought by its end.
};

/// Returns a summary of each strategy. The target is by default the accuracy that random ends with.
std::vector<StrategySummary> summarise(const StudyResults& results, std::optional<double> target);

/// Returns the spread over the runs at each step.
std::vector<Spread> spread_by_step(const Matrix& curves);

}  // namespace prospect
