// Tiles of prior and posterior covariances, on the widest vectors that this CPU has.
#pragma once

#include "gp/points.hpp"

namespace prospect {

/// Some rows of a table as one posterior sees them, a column each: all that
///
///   rho_xq = c_xq / (s_x s_q),    c_xq = k(x, q) - F_x . F_q
///
/// needs, where s is the Event's spread at the row. rho is therefore the correlation of f + noise,
/// which decides the label. It takes O(n + d) a row.
template <class T>
struct Panel {
  Points<T> inputs;
  PaddedMatrix<T> factors;  ///< F, in one of the Forms. It has n rows.
  PaddedMatrix<T> terms;    ///< A row for each PanelTerm.
};

/// With k_x = K(labelled, x), F_x . F_q is k_x^T W^T W k_q, split in one of two ways.
enum class Form {
  kWhitened,    ///< F = W k for both rows, which takes O(n^2) each.
  kCovariance,  ///< F = k, which takes O(n d). The other row must be kSolved.
  kSolved,      ///< F = W^T W k. The other row must be kCovariance.
};

/// The rows of Panel::terms.
struct PanelTerm {
  static constexpr Index kScale = 0;     ///< 1 / s.
  static constexpr Index kHalfNorm = 1;  ///< |inputs|^2 / 2.
  static constexpr Index kTerms = 2;
};

/// Returns k between each point of `a` (down) and each point of `b` (across).
PaddedMatrix<double> covariance_tile(const Covariance& k, const Points<double>& a,
                                     const Points<double>& b);

/// Returns -2 dk / d(r^2) between each point of `a` (down) and of `b` (across), so that
/// dk / dlog l_i is this times (x_i - x'_i)^2 / l_i^2. For the Laplace kernel it is -dk / dr, and
/// the factor is |x_i - x'_i| / l_i. The points must not be pairs.
PaddedMatrix<double> slope_tile(const Covariance& k, const Points<double>& a,
                                const Points<double>& b);

/// Sets tile[i][j] to rho between column first + i of `a` and column j of `b`, for i below `count`.
/// `first` must be a multiple of 4. It takes O(n + d) an entry, without leaving the registers.
void correlation_tile(const Covariance& k, const Panel<float>& a, Index first, Index count,
                      const Panel<float>& b, PaddedMatrix<float>& tile);
void correlation_tile(const Covariance& k, const Panel<double>& a, Index first, Index count,
                      const Panel<double>& b, PaddedMatrix<double>& tile);

/// Returns the panel in single precision. Its rows must not be pairs.
Panel<float> narrow(Panel<double> panel);

/// Returns a number u for each column, such that rho_xq from narrowed whitened panels is within
/// u_x u_q of the truth.
Vector narrowing_error(const Covariance& k, const Panel<double>& panel);

}  // namespace prospect
