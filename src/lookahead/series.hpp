// The covariance D of two labels as a power series in rho, whose coefficients split into a factor
// for each row (Mehler's formula; Pearson's tetrachoric series):
//
//   D = sum over j >= 1 of rho^j c_j(z_x) c_j(z_q),    c_j(z) = N(z) He_(j-1)(z) / sqrt(j!).
//
// The c_j^2 sum to Phi(z) Phi(-z). So by Cauchy-Schwarz the terms after the K-th come to at most
// |rho|^(K+1) t_x t_q, where t^2 is what the first K leave of that sum. A bound on D thus costs a
// pair two operations a term, and neither a branch nor an exponential.
#pragma once

#include "lookahead/row_terms.hpp"

namespace prospect {

/// What the series kernel knows of a panel, a column for each row. See RowTerms.
struct Series {
  using Number = float;

  static constexpr Index kOrder = 7;  ///< K, the number of terms that are summed.

  enum Term : Index { kAgree, kDiffer, kOverAgree, kOverDiffer, kMargin, kWeight, kTerms };

  /// The terms that a row has under each component i. Each is multiplied by sqrt(w_i).
  enum ComponentTerm : Index {
    kPower0,             ///< P_i - P, which the components' disagreement adds; then c_1 to c_K.
    kRest = kOrder + 1,  ///< t, which bounds the terms after the K-th.
    kError,              ///< Rounding moves a pair's D by less than the product of these.
    kComponentTerms
  };

  PaddedMatrix<float> terms;

  // With sigma^2 the variance of a row's probability given f, |D| <= sigma_x sigma_q. No decision
  // can flip in a tile where the product of these two is under 1.
  double sigma_over_tail = 0;    ///< The largest sigma / min(P, 1 - P), for the rows as candidates.
  double sigma_over_margin = 0;  ///< The largest sigma / e, for the rows as targets.

  [[nodiscard]] Index size() const { return terms.cols(); }
  [[nodiscard]] Index components() const { return (terms.rows() - kTerms) / kComponentTerms; }

  const float* operator[](Term term) const { return terms[term]; }
  const float* operator()(Index component, Index term) const { return terms[row(component, term)]; }

  static Index row(Index component, Index term) {
    return kTerms + component * kComponentTerms + term;
  }
};

/// Returns the series' coefficients for these rows. `errors` has a line for each component, which
/// holds each row's u such that rho_xq is known to within u_x u_q. If it is empty, rounding is
/// ignored.
Series expand(const RowTerms& rows, const Matrix& errors);

}  // namespace prospect
