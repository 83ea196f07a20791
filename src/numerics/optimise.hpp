// Maximisation within a box, by NLopt.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace prospect {

struct Maximum {
  enum class End { kConverged, kOutOfEvaluations, kFailed };

  std::vector<double> x;  ///< The best point seen, whatever the end.
  double value;
  End end;
};

struct Box {
  std::vector<double> least;
  std::vector<double> most;
};

/// Returns its value at x and writes its gradient. If it throws or is not finite, the search ends.
using Objective = std::function<double(std::span<const double> x, std::span<double> gradient)>;

/// By L-BFGS. Stops once a step gains less than `tolerance`.
Maximum maximise(const Objective& objective, std::vector<double> start, const Box& box,
                 double tolerance, int most_evaluations);

/// By Nelder and Mead's simplex, which starts with sides of `step` and ends with sides of
/// `tolerance`.
Maximum maximise_without_gradient(const std::function<double(std::span<const double>)>& objective,
                                  std::vector<double> start, const Box& box, double step,
                                  double tolerance, int most_evaluations);

}  // namespace prospect
