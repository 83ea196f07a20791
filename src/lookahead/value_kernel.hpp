// The risk that a target keeps once numeric answers have explained the share r^2 of its variance.
// With its margin a, and T = fp / (fp + fn), that is expected to be (Bect and others 2012)
//
//   R(a, r^2) = fn (Phi(k) - F) + fp (Phi(-a) - F),
//   F = Phi2(-a, k; r),    k = (sqrt(1 - r^2) Phi^-1(T) - a) / r.
//
// Phi(k) is the chance that it is then called negative. Nothing depends on the answers.
#pragma once

#include "numerics/padded_matrix.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// Returns Phi^-1(T), the margin from which a target is called positive.
double decision_margin(const Costs& costs);

/// Returns R(a, r^2). At r = 0 it is the present risk. This is the plain twin of value_gains().
double risk_after(double margin, double explained, const Costs& costs);

/// The rows of a matrix that has a column for each target.
struct ValueTerm {
  static constexpr Index kMargin = 0;
  static constexpr Index kExplained = 1;  ///< The r^2 of the answers that are awaited already.
  static constexpr Index kRisk = 2;       ///< R at that r^2.
  static constexpr Index kWeight = 3;
  static constexpr Index kTerms = 4;
};

/// Returns, for each candidate, the weighted sum of the falls in R. `shares` has the r^2 that each
/// candidate (down) adds at each target (across).
Vector value_gains(const PaddedMatrix<double>& shares, const PaddedMatrix<double>& terms,
                   const Costs& costs);

}  // namespace prospect
