// The box within which a query may be any point. Everything here is in the user's units.
#pragma once

#include <array>
#include <string_view>

#include "base/matrix.hpp"
#include "prospect/options.hpp"
#include "prospect/problem.hpp"
#include "space/distribution.hpp"

namespace prospect {

/// The names that files use, in the order of Scale.
constexpr std::array<std::string_view, 3> kScaleNames = {"linear", "log", "integer"};

constexpr std::string_view name_of(Scale scale) {
  return kScaleNames.at(static_cast<std::size_t>(scale));
}

/// Throws InputError if the model would apply PCA to these points or treat them as fingerprints, as
/// the score could then not be optimised over the box.
void require_plain_parameters(const ModelOptions& model, const MatrixView& points);

/// Throws InputError unless the interval is finite, is not empty, and suits its scale.
void validate(const Interval& side);

/// A box, with one interval for each parameter.
struct Bounds {
  std::vector<Interval> sides;
  std::vector<std::string> names{};  ///< The parameters' names, if the bounds come from a file.

  [[nodiscard]] Index size() const { return std::ssize(sides); }

  [[nodiscard]] bool has_distributions() const {
    return std::ranges::any_of(sides,
                               [](const Interval& side) { return side.distribution.has_value(); });
  }

  /// Returns a matrix of two rows: every lo, and every hi.
  [[nodiscard]] Matrix corners() const;

  /// Returns the numbers of the parameters that are on a log scale.
  [[nodiscard]] Rows logged() const;

  /// Returns the point that lies at these fractions of each side, on that side's own scale. It is
  /// not rounded or clamped: see confine().
  [[nodiscard]] Vector at(const Vector& shares) const;

  /// Returns `count` Sobol points, one in each row, which follow the sides' distributions. In every
  /// second point, the normal variables behind those distributions are `stretch` times as wide.
  /// Unless `weights` is null, each point's weight is appended to it: see importance_sample().
  [[nodiscard]] Matrix sample(Index count, std::uint64_t seed, double stretch = 1,
                              std::vector<double>* weights = nullptr) const;

  struct WeightedPoints {
    Matrix points;
    std::vector<double> weights;  ///< The points' weights, or empty if no side has a distribution.
  };

  /// Returns `count` targets, half of them from a wider distribution that reaches far into the
  /// tails. A point's weight is its true density over that of the two halves' mixture, and so is at
  /// most 2 (defensive importance sampling, Hesterberg 1995).
  [[nodiscard]] WeightedPoints importance_sample(Index count) const;

  /// Returns the 4,096 points that stand for the box where the user has no sample of it.
  [[nodiscard]] Matrix typical_points() const;

  /// Returns how many points the box holds. That is infinite unless all parameters are integers.
  [[nodiscard]] double count() const;

  /// Returns the first points of a box of integers, at most `most`, counting up from its lo corner.
  [[nodiscard]] Matrix lattice(Index most) const;

  /// Returns the points clamped to the box, with their integer parameters rounded.
  [[nodiscard]] Matrix confine(Matrix points) const;
};

}  // namespace prospect
