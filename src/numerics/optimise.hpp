// Maximisation within a box, by NLopt.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace prospect {

/// The result of a search, and the reason why it ended.
struct Maximum {
  enum class End { kConverged, kOutOfEvaluations, kFailed };

  std::vector<double> x;  ///< The best point seen, however the search ended.
  double value;           ///< The value at x, or -infinity if even the start had none.
  End end;
};

/// The lower and the upper bound of each coordinate.
struct Box {
  std::vector<double> least;
  std::vector<double> most;
};

/// An objective returns its value at x and writes its gradient. If either is not finite, or it
/// throws a std::exception, the search ends with kFailed. Cancelled, std::bad_alloc and exceptions
/// of unknown types say nothing about x, so they are thrown on to the caller.
using Objective = std::function<double(std::span<const double> x, std::span<double> gradient)>;

/// Maximises by L-BFGS from `start`, which is first moved into the box. It stops once a step gains
/// less than `tolerance`.
Maximum maximise(const Objective& objective, std::vector<double> start, const Box& box,
                 double tolerance, int most_evaluations);

/// Maximises by Nelder and Mead's simplex, which starts with sides of `step` and ends with sides of
/// `tolerance`.
Maximum maximise_without_gradient(const std::function<double(std::span<const double>)>& objective,
                                  std::vector<double> start, const Box& box, double step,
                                  double tolerance, int most_evaluations);

}  // namespace prospect
