#include "density/parametric.hpp"

#include <numbers>

#include "prospect/error.hpp"

namespace prospect::density {
namespace {

/// One Gaussian of the fitted mixture.
struct Bump {
  double share;
  Vector mean;
  Matrix root;  ///< The Cholesky factor of the covariance.

  /// Returns log(share x density) at each row.
  [[nodiscard]] Vector logs(const Eigen::MatrixXd& points) const {
    const Eigen::MatrixXd white = root.triangularView<Eigen::Lower>().solve(
        (points.rowwise() - mean.transpose()).transpose());
    const double peak =
        std::log(share) - (root.diagonal().array() * std::sqrt(2 * std::numbers::pi)).log().sum();
    return peak - white.colwise().squaredNorm().array() / 2;
  }
};

Vector mixture_logs(const std::vector<Bump>& bumps, const Eigen::MatrixXd& points) {
  Vector sum = Vector::Constant(points.rows(), kLogZero);
  for (const Bump& bump : bumps) sum = sum.binaryExpr(bump.logs(points), &log_sum);
  return sum;
}

std::vector<Bump> fit_bumps(const Cloud& free, Index components) {
  constexpr int kRounds = 10;
  constexpr double kShrink = 0.01;  // Of the whole covariance, so that no component collapses.
  const Matrix whole = free.covariance();
  if (components == 1) return {{1, free.mean(), root_of(whole)}};

  std::vector<Bump> bumps;
  for (const Index i : free.resample(components, 0.5)) {
    bumps.push_back({1 / static_cast<double>(components), free.thetas.row(i), root_of(whole)});
  }
  Cloud part = free;
  for (int round = 0; round < kRounds; ++round) {
    const Vector total = mixture_logs(bumps, free.thetas);
    for (Bump& bump : bumps) {
      part.weights = free.weights.array() * (bump.logs(free.thetas) - total).array().exp() + 1e-300;
      const double share = part.weights.sum();
      part.weights /= share;
      bump = {share, part.mean(), root_of((1 - kShrink) * part.covariance() + kShrink * whole)};
    }
  }
  return bumps;
}

}  // namespace

Cloud refit(const Setup& setup, const Cloud& cloud, Index components, std::uint64_t seed) {
  const Model& model = *setup.model;
  const Index size = setup.parameters();
  Cloud free = cloud;
  for (auto row : free.thetas.rowwise()) {
    Vector theta = row;
    static_cast<void>(model.unconstrain({theta.data(), static_cast<std::size_t>(size)}));
    row = theta;
  }
  const std::vector<Bump> bumps = fit_bumps(free, components);

  Eigen::MatrixXd points(setup.options.particles, size);
  Index made = 0;
  Cloud drawn = draw_cloud(points.rows(), size, seed, [&](Draws& draws, std::span<double> theta) {
    auto bump = bumps.begin();
    for (double u = components > 1 ? draws.uniform() : 0;
         u > bump->share && bump + 1 != bumps.end(); ++bump)
      u -= bump->share;
    Vector at(size);
    for (double& normal : at) normal = draws.normal();
    points.row(made++) = at = bump->mean + bump->root * at;
    model.constrain({at.data(), theta.size()});
    std::ranges::copy(at, theta.begin());
    return model.unconstrain({at.data(), theta.size()});
  });
  drawn.log_density += mixture_logs(bumps, points);
  if (drawn.reweight(drawn.map([&](Values theta) {
        return model.log_prior(theta) > kLogZero ? 0 : kLogZero;
      })) > kLogZero)
    return drawn;
  throw InputError("no Gaussian fits this model's parameters; use --posterior grid or particles");
}

}  // namespace prospect::density
