// Smooth maximisation within a box, by NLopt's L-BFGS.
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

/// Stops once a step gains less than `tolerance`.
Maximum maximise(const Objective& objective, std::vector<double> start, const Box& box,
                 double tolerance, int most_evaluations);

}  // namespace prospect
