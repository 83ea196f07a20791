// These functions judge a classifier on a test set, and summarise a sample of such figures.
#pragma once

#include <array>
#include <string_view>

#include "base/labels.hpp"

namespace prospect {

enum Metric : Index {
  kAccuracy,
  kCost,  ///< The mean cost of the decisions, or in a regression the mean squared error.
  kAuc,
  kRisk,       ///< The cost that the model itself expects on the pool's unlabelled rows.
  kPositives,  ///< With two classes or in a search, the number of positives that were bought.
  kMetrics
};
constexpr std::array<std::string_view, kMetrics> kMetricNames = {"accuracy", "cost", "auc", "risk",
                                                                 "positives"};

/// Figures has a value for each Metric, which is NaN where that is not defined.
using Figures = std::array<double, kMetrics>;

/// Returns the figures of decisions on rows whose true classes are `classes`. `merits` has a line
/// for each row, which is highest at the decision and ranks the rows for each class. With two
/// classes it may be one column, and the decision is "positive" from 0 up. The AUC is the mean over
/// its columns. kRisk and kPositives are left undefined.
Figures assess(const Matrix& merits, const Rows& classes, const CostMatrix& costs);

/// Returns the chance that a positive row has a higher value than a negative one; a tie counts
/// half.
double area_under_roc(const Vector& values, const Vector& signs);

/// A Spread summarises the values of a sample that are not NaN.
struct Spread {
  double mean;
  double standard_error;
  double lower_quartile;
  double median;
  double upper_quartile;
  double half_interval;  ///< Half the width of Student's 95% interval for the mean.
};
Spread spread_of(const Vector& sample);

}  // namespace prospect
