// The commonest job, a pool of two classes, as two functions. Each makes a Learner (learner.hpp),
// uses it once on the threads of this process, and keeps nothing.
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
  std::span<const double> features;  ///< The values, row by row, in the caller's units.
  std::int64_t feature_count = 0;
  std::vector<Observation> observations{};  ///< A row may be observed more than once.
};

/// A row to label next.
struct Suggestion {
  std::int64_t row = 0;
  double p = 0;      ///< The present probability that the row is positive.
  double score = 0;  ///< Higher is better.
  /// The mean risk that is expected once this row is labelled. Only the lookahead sets it.
  std::optional<double> risk{};
};

/// What the model says of one row. `p` is the probability that it is positive, and the moments are
/// those of the Gaussian process at the row.
struct Prediction {
  double p = 0;
  bool positive = false;  ///< The decision of least expected cost.
  double latent_mean = 0;
  double latent_variance = 0;
};

// Both throw InputError on bad input. `threads` = 0 uses every core; the result is the same.

/// Returns the `options.batch` rows to label next, in the order in which they were chosen. There
/// are fewer if no more are left, and it throws InputError if every row is labelled.
std::vector<Suggestion> suggest(const Pool& pool, const Options& options = {}, int threads = 0);

/// Returns a prediction for every row of the pool.
std::vector<Prediction> predict(const Pool& pool, const Options& options = {}, int threads = 0);

}  // namespace prospect
