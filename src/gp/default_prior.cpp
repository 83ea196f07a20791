#include "gp/default_prior.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace prospect {

double median_distance(const Matrix& pool) {
  // All pairs where that is cheap, so that the order of the rows does not matter.
  constexpr Index kAllPairs = 1000;
  constexpr Index kSampledPairs = 50'000;
  std::vector<double> distances;
  const auto add = [&](Index a, Index b) {
    const double distance = (pool.row(a) - pool.row(b)).norm();
    if (distance > 0) distances.push_back(distance);
  };
  if (pool.rows() <= kAllPairs) {
    for (Index a = 0; a < pool.rows(); ++a) {
      for (Index b = 0; b < a; ++b) add(a, b);
    }
  } else {
    Rng rng(stream_seed(0, "median distance"));
    for (Index i = 0; i < kSampledPairs; ++i) {
      const Index a = rng.below(pool.rows());
      add(a, rng.below(pool.rows()));
    }
  }
  if (distances.empty()) return 1;
  const auto middle = distances.begin() + std::ssize(distances) / 2;
  std::nth_element(distances.begin(), middle, distances.end());
  return *middle;
}

Prior default_prior(const ModelOptions& options, const Matrix& pool) {
  constexpr double kLengthPerMedian = 0.7;
  constexpr double kSignalVariance = 10;
  const std::vector<double>& lengths = options.length_scale;
  Prior prior;
  if (lengths.size() > 1) {
    prior.length_scale = Eigen::Map<const Vector>(lengths.data(), std::ssize(lengths));
  } else {
    prior.length_scale.setConstant(
        pool.cols(), lengths.empty() ? kLengthPerMedian * median_distance(pool) : lengths[0]);
  }
  prior.signal_variance = options.signal_variance.value_or(kSignalVariance);
  prior.mean = options.mean.value_or(0);
  prior.offset_variance = !lengths.empty() && options.signal_variance ? 0 : 1;
  return prior;
}

}  // namespace prospect
