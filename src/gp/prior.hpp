// The prior over the latent function f:
//
//   f ~ GP(mean, k),    k(x, x') = nu g(x, x') + offset,
//   r^2 = sum_i (x_i - x'_i)^2 / l_i^2 + |A (x - x')|^2,
//
// where g is one of
//
//   squared exponential   exp(-r^2 / 2)
//   Matern 3/2            (1 + s) exp(-s),              s = sqrt(3) r
//   Matern 5/2            (1 + s + s^2 / 3) exp(-s),    s = sqrt(5) r
//   Tanimoto              the share of the bits set in x or x' that are set in both; no lengths.
//
// A row with twice as many values as there are lengths is a pair (a, b), and stands for
// f(a) - f(b); the mean must then be 0. Everything that takes rows takes pairs, so preferences need
// no model of their own.
#pragma once

#include <array>
#include <string_view>

#include <span>
#include "base/matrix.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// In the order of Kernel.
constexpr std::array<std::string_view, 5> kKernelNames = {"auto", "se", "matern32", "matern52",
                                                          "tanimoto"};

inline std::string name_of(Kernel kernel) {
  return std::string(kKernelNames.at(static_cast<std::size_t>(kernel)));
}

struct Prior {
  Vector length_scale;         ///< l, one for each feature.
  double signal_variance = 1;  ///< nu.
  double mean = 0;
  double offset_variance = 0;  ///< Of an unknown constant in f: the balance of the classes.
  Kernel kernel = Kernel::kSquaredExponential;  ///< Never kAuto.

  Matrix axes{};  ///< A, a row each; often none. It lets a prior stress some directions.

  [[nodiscard]] bool takes_as_pairs(const MatrixView& rows) const {
    return rows.cols() == 2 * length_scale.size();
  }

  /// k(x, x), for a row that is no pair.
  [[nodiscard]] double variance() const { return signal_variance + offset_variance; }

  void fields(auto& archive) {
    archive(length_scale, signal_variance, mean, offset_variance, kernel, axes);
  }
};

/// k between each row of `a` and each row of `b`, by the definition. The plain twin of
/// covariance().
Matrix plain_covariance(const Prior& prior, const Matrix& a, const Matrix& b);

/// k(x, x) for some rows of `table`.
Vector prior_variances(const Prior& prior, const MatrixView& table, std::span<const Index> rows);

}  // namespace prospect
