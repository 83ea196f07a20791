// A classifier's measured quality. Rows that a learner chose say nothing valid of it, so an audit
// is a uniform sample that the model was not fitted to. All intervals are exact: they rest on
// binomial counts (Clopper and Pearson 1934) and on the union bound, and on no approximation.
#pragma once

#include <span>

#include "base/labels.hpp"
#include "prospect/model.hpp"

namespace prospect {

/// A model's predictions for some labelled rows, tallied against their true classes.
struct Audit {
  static constexpr Index kBins = 10;
  /// The columns of `calibration`.
  enum Sum : Index { kRows, kClaimed, kRight, kSums };

  Matrix confusion;  ///< The counts of rows by true class (down) and decision (across).
  Matrix expected;   ///< The confusion table that the model's own probabilities predict.
  /// A line for each tenth of the reported probability, which is that of the positive class if
  /// there are two classes, and otherwise that of the decision. A line holds the number of rows,
  /// the sum of their probabilities, and the number that truly have that class.
  Matrix calibration;

  /// Returns the tallies for these labels, whose row numbers refer to `predictions`.
  static Audit of(const Predictions& predictions, std::span<const Label> labels);
};

/// Returns `count` of the rows, drawn uniformly and in random order.
Rows draw_audit(const Rows& rows, Index count, std::uint64_t seed);

/// A measured figure with its interval. With no rows the value is NaN.
struct Estimate {
  double value;
  double low;
  double high;
  double rows;  ///< The number of rows that it is a mean over.
};

/// Returns a share, with the interval that misses its true value with a chance of at most `alpha`.
Estimate binomial_share(double hits, double rows, double alpha);

/// Returns the mean cost of a decision. With levels 0 = c_0 < ... < c_J among the costs, it is the
/// sum of (c_j - c_j-1) P(cost >= c_j), and each of those shares gets alpha / J.
Estimate mean_cost(const Matrix& confusion, const CostMatrix& costs, double alpha);

/// A figure that can be read from a confusion table.
struct AuditMetric {
  std::string name;
  std::function<Estimate(const Matrix& confusion, double alpha)> of;
  double range = 1;  ///< The metric's values lie from 0 to this.

  /// Returns how many more rows would narrow its interval to `width`, if they fall as those so far
  /// did. It is NaN if no row has borne on the metric yet.
  [[nodiscard]] double more_rows(const Matrix& confusion, double alpha, double width) const;
};

/// Returns accuracy, cost, precision and recall, and then the last two for each class. With two
/// classes, the plain precision and recall are those of the positive class. With more, they are
/// means over the classes that were decided, or that occurred.
std::vector<AuditMetric> audit_metrics(const std::vector<std::string>& classes,
                                       const CostMatrix& costs);

/// A growing audit is looked at with 16 rows, and then whenever it has grown by 30%. Returns the
/// share of alpha that the look at so many rows may spend, or 0 if there is none. Look j gets
/// 5 / ((j + 5) (j + 6)). These shares sum to 1, so the intervals of all looks hold at once, even
/// though the model changes.
double share_of_look(Index rows);

}  // namespace prospect
