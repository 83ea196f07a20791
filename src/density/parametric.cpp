#include "density/parametric.hpp"

#include <numbers>

#include "prospect/error.hpp"

namespace prospect::density {
namespace {

/// One Gaussian of the fitted mixture.
struct WeightedGaussian {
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

/// Returns the log of the mixture's density at each row.
Vector mixture_logs(const std::vector<WeightedGaussian>& mixture, const Eigen::MatrixXd& points) {
  Vector sum = Vector::Constant(points.rows(), kLogZero);
  for (const WeightedGaussian& gaussian : mixture)
    sum = sum.binaryExpr(gaussian.logs(points), &log_sum);
  return sum;
}

/// Fits the mixture by weighted EM. `free` is the cloud in unconstrained coordinates.
std::vector<WeightedGaussian> fit_mixture(const Cloud& free, Index components) {
  constexpr int kRounds = 10;
  constexpr double kShrink = 0.01;  // This share of the whole covariance prevents collapse.
  const Matrix whole = free.covariance();
  if (components == 1) return {{1, free.mean(), cholesky_factor(whole)}};

  std::vector<WeightedGaussian> mixture;
  for (const Index i : free.resample(components, 0.5)) {
    mixture.push_back(
        {1 / static_cast<double>(components), free.thetas.row(i), cholesky_factor(whole)});
  }
  Cloud part = free;
  for (int round = 0; round < kRounds; ++round) {
    const Vector total = mixture_logs(mixture, free.thetas);
    for (WeightedGaussian& gaussian : mixture) {
      part.weights =
          free.weights.array() * (gaussian.logs(free.thetas) - total).array().exp() + 1e-300;
      const double share = part.weights.sum();
      part.weights /= share;
      gaussian = {share, part.mean(),
                  cholesky_factor((1 - kShrink) * part.covariance() + kShrink * whole)};
    }
  }
  return mixture;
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
  const std::vector<WeightedGaussian> mixture = fit_mixture(free, components);

  Eigen::MatrixXd points(setup.options.particles, size);
  Index made = 0;
  Cloud drawn = draw_cloud(points.rows(), size, seed, [&](Draws& draws, std::span<double> theta) {
    auto gaussian = mixture.begin();
    for (double u = components > 1 ? draws.uniform() : 0;
         u > gaussian->share && gaussian + 1 != mixture.end(); ++gaussian)
      u -= gaussian->share;
    Vector at(size);
    for (double& normal : at) normal = draws.normal();
    points.row(made++) = at = gaussian->mean + gaussian->root * at;
    model.constrain({at.data(), theta.size()});
    std::ranges::copy(at, theta.begin());
    return model.unconstrain({at.data(), theta.size()});
  });
  drawn.log_density += mixture_logs(mixture, points);
  if (drawn.reweight(drawn.map([&](Values theta) {
        return model.log_prior(theta) > kLogZero ? 0 : kLogZero;
      })) > kLogZero)
    return drawn;
  throw InputError("no Gaussian fits this model's parameters; use --posterior grid or particles");
}

}  // namespace prospect::density
