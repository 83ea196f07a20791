// Two functions for the commonest case, a pool of rows with two classes. Each call makes a Learner
// (learner.hpp), uses it once on the threads of this process, and keeps no state. In a loop, use a
// Learner directly, which reuses its work from one label to the next.
//
//   const std::vector<double> x = {0, 1, 2, 3, 4, 5, 6, 7, 8};
//   const prospect::Pool pool{x, 1, {{0, false}, {8, true}}};
//   std::cout << "label row " << prospect::suggest(pool)[0].row << '\n';
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "prospect/options.hpp"

namespace prospect {

/// The known class of one row.
struct Observation {
  std::int64_t row = 0;
  bool positive = false;
};

/// The rows that may be labelled, and the labels so far.
struct Pool {
  std::span<const double> features;  ///< The feature values, row by row, in the caller's units.
  std::int64_t feature_count = 0;    ///< The number of values in each row.
  std::vector<Observation> observations{};  ///< A row may be observed more than once.
};

/// A row to label next.
struct Suggestion {
  std::int64_t row = 0;
  double p = 0;      ///< The current probability that the row is positive.
  double score = 0;  ///< The strategy's score for the row. Higher is better.
  /// The risk (the mean expected cost of a decision) that should remain once this row is labelled.
  /// Only the "expected-cost" strategy sets it, and not under GoalKind::kFind.
  std::optional<double> risk{};
};

/// The model's prediction for one row.
struct Prediction {
  double p = 0;                ///< The probability that the row is positive.
  bool positive = false;       ///< The decision of least expected cost.
  double latent_mean = 0;      ///< The posterior mean of the latent Gaussian process at the row.
  double latent_variance = 0;  ///< The posterior variance of that process at the row.
};

// Both functions throw InputError on bad input. They work on `threads` threads, or on every core if
// that is 0. The result does not depend on the number of threads.

/// Returns the `options.batch` rows to label next, in the order in which they were chosen, or fewer
/// if not that many are unlabelled. Throws InputError if every row is labelled.
std::vector<Suggestion> suggest(const Pool& pool, const Options& options = {}, int threads = 0);

/// Returns a prediction for every row of the pool.
std::vector<Prediction> predict(const Pool& pool, const Options& options = {}, int threads = 0);

}  // namespace prospect
