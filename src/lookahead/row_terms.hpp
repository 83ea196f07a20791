#pragma once

#include "gp/mixture.hpp"
#include "lookahead/criterion.hpp"
#include "numerics/padded_matrix.hpp"

namespace prospect {

/// What the exact pair kernels know of a panel of candidates or targets, a column each.
///
/// Every row is seen from its present decision: where that is "negative", f is negated. The
/// formulae then have no cases, and hold for candidates and targets alike.
struct RowTerms {
  using Number = double;

  enum Term : Index {
    kSign,    ///< +1, or -1 where f is negated.
    kAgree,   ///< P, the probability that the label agrees with the decision.
    kDiffer,  ///< 1 - P.
    kMargin,  ///< e = |p - T|: how far P must fall to flip the decision.
    kWeight,
    kTerms
  };

  /// The terms that a row has under each component i, whose weight is w_i.
  enum ComponentTerm : Index {
    kZ,
    kPeak,    ///< w_i exp(-z^2 / 2) / (2 pi), which bounds |w_i dD / d asin(rho)|.
    kSpread,  ///< sqrt(w_i) (P_i - P).
    kTail,    ///< Phi(-|z|).
    kShare,   ///< s^2 = v / (v + noise). No rho_xq exceeds s_x s_q.
    kComponentTerms
  };

  PaddedMatrix<double> terms;
  std::vector<double> component_weights;

  [[nodiscard]] Index size() const { return terms.cols(); }
  [[nodiscard]] Index components() const { return std::ssize(component_weights); }

  const double* operator[](Term term) const { return terms[term]; }
  const double* operator()(Index component, ComponentTerm term) const {
    return terms[row(component, term)];
  }

  static Index row(Index component, ComponentTerm term) {
    return kTerms + component * kComponentTerms + term;
  }
};

/// Returns the terms of some rows, given their matrix of moments. `weights` is empty if the rows
/// are not targets.
RowTerms make_row_terms(const Mixture& model, Role role, const Matrix& moments, const Costs& costs,
                        std::span<const double> weights);

}  // namespace prospect
