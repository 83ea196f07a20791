// Tiles of prior and posterior covariances, on the widest vectors that this CPU has.
#pragma once

#include <span>

#include "gp/covariance.hpp"
#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Some rows of a table, in the form that a covariance function reads.
template <class T>
struct Points {
  /// A column each: the features, centred and divided by their length scales; then A x.
  PaddedMatrix<T> scaled;
  /// For the Tanimoto kernel instead, twice over: the bits that each point has set, one point after
  /// another from `starts`; and a row for each bit, which is 1 at the points that have it.
  std::vector<std::int32_t> set_bits{};
  std::vector<std::int32_t> starts{};
  PaddedMatrix<std::uint8_t> planes{};
  /// For pairs, instead of all that: their first items, and their second.
  Shared<Points> first{};
  Shared<Points> second{};

  [[nodiscard]] Index size() const { return (first ? first->scaled : scaled).cols(); }

  void fields(auto& archive) { archive(scaled, set_bits, starts, planes, first, second); }
};

/// The points themselves; or the two items of pairs, each with its sign.
inline std::vector<std::pair<const Points<double>*, double>> items_of(
    const Points<double>& points) {
  if (!points.first) return {{&points, 1}};
  return {{points.first.get(), 1}, {points.second.get(), -1}};
}

/// Some rows of a table as one posterior sees them, a column each: all that
///
///   rho_xq = c_xq / (s_x s_q),    c_xq = k(x, q) - F_x . F_q
///
/// needs, where s is the Event's spread at the row. rho is so the correlation of f + noise, which
/// decides the label. It takes O(n + d) a row.
template <class T>
struct Panel {
  Points<T> inputs;
  PaddedMatrix<T> factors;  ///< n rows: F, in a Form.
  PaddedMatrix<T> terms;    ///< A row for each PanelTerm.
};

/// With k_x = K(labelled, x), F_x . F_q is k_x^T W^T W k_q, split in one of two ways.
enum class Form {
  kWhitened,    ///< W k, for both rows. O(n^2) each.
  kCovariance,  ///< k, which is O(n d), for one row; and for the other
  kSolved,      ///< W^T W k.
};

struct PanelTerm {
  static constexpr Index kScale = 0;     ///< 1 / s.
  static constexpr Index kHalfNorm = 1;  ///< |inputs|^2 / 2.
  static constexpr Index kTerms = 2;
};

/// The given rows of `table`, measured from `centre`.
Points<double> to_points(const Covariance& k, const Vector& centre, const MatrixView& table,
                         std::span<const Index> rows);

/// k between each point of `a` (down) and each point of `b` (across).
PaddedMatrix<double> covariance_tile(const Covariance& k, const Points<double>& a,
                                     const Points<double>& b);

/// -2 dk / d(r^2) likewise, so that dk / dlog l_i is this times (x_i - x'_i)^2 / l_i^2. Not for
/// pairs.
PaddedMatrix<double> slope_tile(const Covariance& k, const Points<double>& a,
                                const Points<double>& b);

/// tile[i][j] = rho between column first + i of `a` and column j of `b`, for i below `count`.
/// `first` is a multiple of 4. O(n + d) an entry, without leaving the registers.
void correlation_tile(const Covariance& k, const Panel<float>& a, Index first, Index count,
                      const Panel<float>& b, PaddedMatrix<float>& tile);
void correlation_tile(const Covariance& k, const Panel<double>& a, Index first, Index count,
                      const Panel<double>& b, PaddedMatrix<double>& tile);

/// The panel in single precision. Not for pairs.
Panel<float> narrow(Panel<double> panel);

/// u for each column, such that rho_xq from narrowed whitened panels is within u_x u_q of the
/// truth.
Vector narrowing_error(const Covariance& k, const Panel<double>& panel);

}  // namespace prospect
