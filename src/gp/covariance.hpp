// The covariance function of the prior, a sum of two terms over a view of the features:
//
//   k(x, x') = nu g(x, x') + offset.
//
// The shape g is a type. To add one, give it a name in Kernel and kKernelNames, list it in Shape,
// and define its plain correlation in covariance.cpp and its block in tiles.cpp. The program does
// not compile until both are there.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <variant>

#include "gp/view.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// The names that options and checkpoints use, in the order of Kernel.
constexpr std::array<std::string_view, 6> kKernelNames = {"auto",     "se",       "matern32",
                                                          "matern52", "tanimoto", "laplace"};

inline std::string name_of(Kernel kernel) {
  return std::string(kKernelNames.at(static_cast<std::size_t>(kernel)));
}

// Each shape says whether it reads the view's distance (kHasLengths), and bounds |dg / d(r^2 / 2)|
// (kSteepness), from which narrowing_error() certifies the single-precision tiles.

/// g = exp(-r^2 / 2), where r is the view's distance.
struct SquaredExponential {
  static constexpr Kernel kKernel = Kernel::kSquaredExponential;
  static constexpr bool kHasLengths = true;
  static constexpr double kSteepness = 1;
};

/// With s = sqrt(kTwiceOrder) r,
///
///   g = (1 + s) exp(-s) for the order 3/2,    g = (1 + s + s^2 / 3) exp(-s) for the order 5/2.
template <int kTwiceOrder>
struct Matern {
  static_assert(kTwiceOrder == 3 || kTwiceOrder == 5);
  static constexpr Kernel kKernel = kTwiceOrder == 3 ? Kernel::kMatern32 : Kernel::kMatern52;
  static constexpr bool kHasLengths = true;
  static constexpr double kSteepness = 3;
};

/// g is the share of the bits set in x or x' that are set in both, plus `linear` times their
/// number. A value over 1/2 is a set bit. The linear term lets one substructure count in any
/// molecule.
struct Tanimoto {
  static constexpr Kernel kKernel = Kernel::kTanimoto;
  static constexpr bool kHasLengths = false;
  static constexpr double kSteepness = 0;

  double linear = 0;
};

/// g = exp(-r), where r is the L1 distance. On ranks it is the kernel of a Mondrian forest
/// (Lakshminarayanan, Roy and Teh 2014), so it finds rules on single features as trees do.
struct Laplace {
  static constexpr Kernel kKernel = Kernel::kLaplace;
  static constexpr bool kHasLengths = true;
  static constexpr double kSteepness = 1;  ///< Here it bounds |dg / dr|.
};

/// The alternatives are in the order of Kernel, after kAuto.
using Shape = std::variant<SquaredExponential, Matern<3>, Matern<5>, Tanimoto, Laplace>;
static_assert(std::variant_size_v<Shape> + 1 == kKernelNames.size(), "each kernel needs a shape");

/// Returns the shape that a kernel names. It must not be kAuto.
Shape shape_of(Kernel kernel);

/// The covariance function k, with its hyperparameters. A `table` holds scaled rows of width().
struct Covariance {
  FeatureView view;
  double signal_variance = 1;  ///< The factor nu on the shape.
  double offset_variance = 0;  ///< The variance of an unknown constant: the balance of the classes.
  Shape shape{};

  /// If set, a row is two items (a, b) side by side and stands for f(a) - f(b). Whatever takes rows
  /// then takes pairs, so preferences need no model of their own.
  bool of_pairs = false;

  [[nodiscard]] Kernel kernel() const;
  [[nodiscard]] bool has_lengths() const;

  /// Returns the number of values in a row.
  [[nodiscard]] Index width() const { return (of_pairs ? 2 : 1) * view.features(); }

  /// Returns the same covariance for rows that are single items.
  [[nodiscard]] Covariance of_items() const;

  /// Returns k(x, x) for some rows of `table`.
  [[nodiscard]] Vector variances(const MatrixView& table, std::span<const Index> rows) const;

  /// Returns the coefficient of x . x' in k, which only fingerprints have.
  [[nodiscard]] double linear_variance() const;

  /// Returns k(x, x) for a single item, without the linear term. It is the scale against which
  /// errors are judged.
  [[nodiscard]] double largest_variance() const { return signal_variance + offset_variance; }

  void fields(auto& archive) { archive(view, signal_variance, offset_variance, shape, of_pairs); }
};

/// Returns k between each row of `a` and each row of `b`, by the definition. Either may hold pairs
/// if the covariance is of pairs. This is the plain twin of covariance_tile().
Matrix plain_covariance(const Covariance& k, const Matrix& a, const Matrix& b);

}  // namespace prospect
