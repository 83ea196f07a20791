// The FITC approximation (Snelson and Ghahramani 2006), under which EP is linear in the number of
// labels. With L L^T the prior covariance of m inducing rows, and v_i = L^-1 K(inducing, row i),
//
//   f_i = v_i . w + e_i,    w ~ N(0, I),    e_i ~ N(0, k_ii - |v_i|^2).
//
// Each e_i joins the noise of its own label, so the sites are on v_i . w.
#pragma once

#include "gp/regression.hpp"

namespace prospect {

/// Returns `count` rows, drawn in equal numbers from the classes while they last, so that a rare
/// class keeps all of its rows. They depend only on `classes`, which holds each row's class under
/// any numbering.
Rows inducing_rows(const Vector& classes, Index count);

/// Sets alpha, the whitener and the evidence of a posterior whose basis is its inducing rows.
/// If there are `options`, it first refines the sites by parallel EP, at O(n m^2) a sweep.
void complete_sparse(Posterior& posterior, const EpOptions* options);

/// Sets the coefficients and the whitener of a regression whose basis is its inducing rows.
void complete_sparse(Regression& regression, const Matrix& inputs, const Matrix& values);

}  // namespace prospect
