// A study's curves, how they are stored, and the summary drawn from them.
#pragma once

#include <optional>

#include "store/store.hpp"
#include "study/metrics.hpp"

namespace prospect {

/// One strategy's curves: for each metric, a row for each run and a column for each step.
struct Curves {
  std::string strategy;
  std::array<Matrix, kMetrics> metrics;

  /// A run that is still to do is all NaN.
  [[nodiscard]] bool has_run(Index run) const { return !std::isnan(metrics[kAccuracy](run, 0)); }
};

struct StudyResults {
  Rows queries;                ///< How many had been made at each step.
  std::vector<Curves> curves;  ///< "random" is among them.
  /// The best to be hoped for, in a single step: the Bayes rule where it is known, else the
  /// Gaussian process given the whole pool.
  Curves top;
  bool hindsight = false;

  [[nodiscard]] Index runs() const { return top.metrics[kAccuracy].rows(); }

  /// Adds runs that are still to do.
  void resize(Index runs);

  void store(Document& document) const;
  static StudyResults load(const Document& document);
};

/// A curve's mean is over its steps; then come the mean and the spread over the runs.
struct StrategySummary {
  std::string strategy;
  Spread accuracy;
  Spread cost;
  Spread auc;
  Spread gain;  ///< In mean accuracy over random's, run by run.
  double final_accuracy;
  double deficiency;    ///< area(top - strategy) / area(top - random), of the mean accuracy curves.
  double global_score;  ///< 2 mean AUC - 1.
  double target_accuracy;
  double
      labels_to_target;  ///< Queries until the mean curve first reaches it; NaN if it never does.
  double labels_saved;   ///< Random's minus that.
};

/// The target is by default the accuracy that random ends with.
std::vector<StrategySummary> summarise(const StudyResults& results, std::optional<double> target);

/// Over the runs, at each step.
std::vector<Spread> spread_by_step(const Matrix& curves);

}  // namespace prospect
