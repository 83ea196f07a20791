#include "space/bounds.hpp"

#include <cmath>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "model/hyperprior.hpp"
#include "numerics/normal.hpp"
#include "numerics/sobol.hpp"
#include "prospect/error.hpp"

namespace prospect {

void require_plain_parameters(const ModelOptions& model, const MatrixView& points) {
  if (model.pca == 0 && settle_kernel(model, points) != Kernel::kTanimoto) return;
  throw InputError(
      "--bounds needs the parameters as they are; leave out --pca, and give --kernel se");
}

void validate(const Interval& side) {
  const auto [lo, hi, scale, distribution] = side;
  if (!(-1e100 <= lo && lo < hi && hi <= 1e100)) {
    throw InputError(
        "lo and hi must be finite numbers, lo the smaller; a parameter that does not vary is left "
        "out");
  }
  if (distribution) {
    validate(*distribution);
    if (lo > value_at(*distribution, 8) || hi < value_at(*distribution, -8))
      throw InputError("the distribution has no part between lo and hi; correct one of them");
  }
  if (scale == Scale::kLog && lo <= 0) throw InputError("on a log scale, lo must be above 0");
  if (scale == Scale::kInteger && (lo != std::floor(lo) || hi != std::floor(hi)))
    throw InputError("the bounds of an integer must be whole numbers");
}

Matrix Bounds::corners() const {
  return Matrix::NullaryExpr(2, size(),
                             [&](Index hi, Index i) { return hi > 0 ? sides[i].hi : sides[i].lo; });
}

Rows Bounds::logged() const {
  Rows all = consecutive(size());
  std::erase_if(all, [&](Index i) { return sides[i].scale != Scale::kLog; });
  return all;
}

Vector Bounds::at(const Vector& shares) const {
  return Vector::NullaryExpr(size(), [&](Index i) {
    const auto [lo, hi, scale, distribution] = sides[i];
    if (scale == Scale::kLog) return std::exp(std::lerp(std::log(lo), std::log(hi), shares[i]));
    const double overhang = scale == Scale::kInteger ? 0.5 : 0;  // The ends get a full share.
    return std::lerp(lo - overhang, hi + overhang, shares[i]);
  });
}

Matrix Bounds::sample(Index count, std::uint64_t seed, double stretch,
                      std::vector<double>* weights) const {
  Sobol sobol(size(), seed);
  Matrix points(count, size());
  Vector shares(size());
  for (Index row = 0; row < count; ++row) {
    // Each half must be a Sobol sequence of its own, so the two share their points.
    if (stretch == 1 || row % 2 == 0) {
      sobol.advance();
      for (double& share : shares) share = sobol.uniform();
    }
    points.row(row) = at(shares);
    // The log of the stretched density over the plain one.
    double log_ratio = 0;
    for (Index i = 0; i < size(); ++i) {
      if (!sides[i].distribution) continue;
      const double z = (row % 2 == 0 ? 1 : stretch) * normal_quantile(shares[i]);
      points(row, i) = value_at(sides[i], z);
      log_ratio += z * z * (1 - 1 / (stretch * stretch)) / 2 - std::log(stretch);
    }
    if (weights != nullptr) weights->push_back(2 / (1 + std::exp(log_ratio)));
  }
  return confine(std::move(points));
}

Bounds::WeightedPoints Bounds::importance_sample(Index count) const {
  require_memory(static_cast<double>(count) * static_cast<double>(size() + 1) * sizeof(double),
                 "drawing the targets");
  const std::uint64_t seed = stream_seed(0, "box targets");
  if (!has_distributions()) return {sample(count, seed), {}};
  WeightedPoints drawn;
  drawn.points = sample(count, seed, 2, &drawn.weights);
  return drawn;
}

Matrix Bounds::typical_points() const { return sample(4096, stream_seed(0, "box")); }

double Bounds::count() const {
  double product = 1;
  for (const auto& [lo, hi, scale, distribution] : sides)
    product *= scale == Scale::kInteger ? hi - lo + 1 : HUGE_VAL;
  return product;
}

Matrix Bounds::lattice(Index most) const {
  Matrix points(std::llround(std::min(count(), static_cast<double>(most))), size());
  for (Index row = 0; row < points.rows(); ++row) {
    auto rest = static_cast<double>(row);
    for (Index i = 0; i < size(); ++i) {
      const double values = sides[i].hi - sides[i].lo + 1;
      points(row, i) = sides[i].lo + std::fmod(rest, values);
      rest = std::floor(rest / values);
    }
  }
  return points;
}

Matrix Bounds::confine(Matrix points) const {
  for (Index i = 0; i < size(); ++i) {
    const auto [lo, hi, scale, distribution] = sides[i];
    for (double& x : points.col(i)) {
      // A point on a face should print as the bound, whatever rounding did on the way.
      const double slack = 1e-12 * (scale == Scale::kLog ? std::abs(x) : hi - lo);
      if (scale == Scale::kInteger) x = std::round(x) + 0.0;
      x = x < lo + slack ? lo : x > hi - slack ? hi : x;
    }
  }
  return points;
}

}  // namespace prospect
