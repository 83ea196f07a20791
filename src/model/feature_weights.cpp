#include "model/feature_weights.hpp"

#include "numerics/optimise.hpp"

namespace prospect {

WeightedFeatures weigh_features(const Covariance& plain, const LengthEvidence& evidence) {
  constexpr double kFarthest = 5;  // The bound on |t|, in prior standard deviations.
  const Index features = plain.view.features();
  // A weight is 1 / l in the L1 distance, and 1 / l^2 in the squared one.
  const double spread = std::holds_alternative<Laplace>(plain.shape) ? 1 : 0.5;
  const auto lengths = [&](const auto& t) -> Vector {
    return plain.view.length_scale.array() * (spread * t.array()).exp();
  };
  const auto log_posterior = [&](std::span<const double> x, std::span<double> gradient) {
    const Eigen::Map<const Vector> t(x.data(), features);  // t is minus the log of each weight.
    Covariance k = plain;
    k.view.length_scale = lengths(t);
    Vector slopes;
    const double value = evidence(k, slopes);
    Eigen::Map<Vector>(gradient.data(), features) = spread * slopes - t;
    return value - t.squaredNorm() / 2;
  };
  const Maximum best =
      maximise(log_posterior, std::vector(features, 0.0),
               {std::vector(features, -kFarthest), std::vector(features, kFarthest)}, 0.1, 10);
  const Eigen::Map<const Vector> t(best.x.data(), features);
  return {lengths(t), -t.squaredNorm() / 2};
}

}  // namespace prospect
