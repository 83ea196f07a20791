// Figures of a classifier on a test set, and of a sample of such figures.
#pragma once

#include <array>
#include <string_view>

#include "base/labels.hpp"

namespace prospect {

enum Metric : Index {
  kAccuracy,
  kCost,  ///< The mean cost of the decisions.
  kAuc,
  kRisk,       ///< The cost that the model itself expects on the pool's unlabelled rows.
  kPositives,  ///< How many of the labels bought were positive, of two classes.
  kMetrics
};
constexpr std::array<std::string_view, kMetrics> kMetricNames = {"accuracy", "cost", "auc", "risk",
                                                                 "positives"};

/// NaN where one is not defined.
using Figures = std::array<double, kMetrics>;

/// `merits` has a line for each row, which is highest at the decision and ranks the rows for each
/// class. Of two classes it may be one column: the decision is "positive" from 0 up. The AUC is the
/// mean over its columns. Leaves the last two figures undefined.
Figures assess(const Matrix& merits, const Rows& classes, const CostMatrix& costs);

/// The chance that a positive row has a higher value than a negative one; a tie counts half.
double area_under_roc(const Vector& values, const Vector& signs);

/// Over the values that are not NaN.
struct Spread {
  double mean;
  double standard_error;
  double lower_quartile;
  double median;
  double upper_quartile;
  double half_interval;  ///< Of Student's 95% interval for the mean.
};
Spread spread_of(const Vector& sample);

}  // namespace prospect
