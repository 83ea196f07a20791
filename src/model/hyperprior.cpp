#include "model/hyperprior.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.hpp"
#include "base/stop.hpp"
#include "gp/tiles.hpp"
#include "model/relevance.hpp"
#include "numerics/pca.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

using Candidate = Hyperprior::Candidate;

// One choice for all data. docs/results.md says what else was tried.
constexpr std::array kLengths = {0.2, 0.4, 0.8, 1.6};  // Times the median distance.
constexpr double kLikeliestLength = 0.7;
constexpr double kLogLengthWidth = 0.9;
constexpr std::array kSignalVariances = {4.0, 30.0};
constexpr double kLengthSpread = 0.5;

/// A view that the default model tries, and the logarithm of its prior weight.
struct WeightedView {
  FeatureView view;
  double log_weight = 0;
};

/// Returns the view whose squared distance weights each principal direction by its variance to this
/// power. The first `count` directions get their own weight, and the others that of the next one.
FeatureView reweighted(FeatureView view, const PrincipalAxes& principal, double power,
                       Index count) {
  const Eigen::ArrayXd weights =
      (principal.variances.array() / principal.variances[0] + 1e-3).pow(power);
  const double floor = count < weights.size() ? weights[count] : weights.minCoeff() / 2;
  view.length_scale /= std::sqrt(floor);
  view.axes =
      (weights.head(count) - floor).sqrt().matrix().asDiagonal() * principal.axes.topRows(count);
  return view;
}

/// Returns the ways to measure distance: plainly; stressing the directions in which the pool varies
/// most, as suits many noisy features; and whitened, for when one shared factor such as size hides
/// the rest.
std::vector<WeightedView> default_views(const Matrix& rows) {
  const Index features = rows.cols();
  const FeatureView plain{Vector::Ones(features)};
  std::vector<WeightedView> all = {{plain}};
  if (features < 4 || features > 1024) return all;  // Too few to matter; too slow to decompose.
  const PrincipalAxes principal = principal_axes(rows);
  if (principal.variances[0] < 1e-100) return all;
  all.push_back({reweighted(plain, principal, 1, std::min<Index>(features - 1, 10)), -0.7});
  if (features <= 32) all.push_back({reweighted(plain, principal, -1, features), -1.5});
  return all;
}

/// Returns the prior under each view at each length. A sample of the pool is enough to set them.
std::vector<Candidate> under_each_view(const Prior& given, const MatrixView& pool) {
  constexpr Index kSample = 5000;
  const Rows sample =
      united(Rng(stream_seed(0, "metric")).sample(pool.rows(), std::min(kSample, pool.rows())), {});
  const Matrix rows = pool(sample, kAll);
  std::vector<Candidate> all;
  for (const auto& [view, log_weight] : default_views(rows)) {
    const double median =
        median_distance(to_points({view}, rows.row(0), pool, sample).scaled.view().transpose());
    for (const double length : std::span(kLengths).subspan(view.axes.rows() > 0 ? 1 : 0)) {
      Prior prior = given;
      prior.covariance.view = {view.length_scale * (length * median),
                               view.axes / (length * median)};
      all.push_back(
          {prior,
           log_weight - std::pow(std::log(length / kLikeliestLength) / kLogLengthWidth, 2) / 2});
    }
  }
  return all;
}

}  // namespace

double median_distance(const MatrixView& pool) {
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
      throw_if_stopped();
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

Kernel settle_kernel(const ModelOptions& options, const MatrixView& pool) {
  constexpr Index kShortestFingerprint = 128;

  const auto all_bits = [&] {
    return std::all_of(pool.data(), pool.data() + pool.size(),
                       [](double x) { return x == 0 || x == 1; });
  };
  if (options.kernel == Kernel::kAuto) {
    const bool fingerprints = options.length_scale.empty() && !options.relevance &&
                              pool.cols() >= kShortestFingerprint && all_bits();
    return fingerprints ? Kernel::kTanimoto : Kernel::kSquaredExponential;
  }
  if (options.kernel == Kernel::kTanimoto && !all_bits()) {
    throw InputError(
        "--kernel tanimoto needs features that are all 0 or 1; leave the other columns out with "
        "--ignore, or choose another kernel");
  }
  return options.kernel;
}

Hyperprior make_hyperprior(const ModelOptions& options, const MatrixView& pool) {
  Prior given{{.view = {Vector::Ones(pool.cols())},
               .signal_variance = options.signal_variance.value_or(0),
               .shape = shape_of(settle_kernel(options, pool))},
              options.mean.value_or(0)};
  const std::vector<double>& lengths = options.length_scale;
  for (Index i = 0; i < pool.cols() && !lengths.empty(); ++i)
    given.covariance.view.length_scale[i] = lengths[i % std::ssize(lengths)];
  const bool open_lengths = lengths.empty() && given.covariance.has_lengths();
  if (!open_lengths && options.signal_variance) return {{{given}}};

  given.covariance.offset_variance = 1;
  if (options.relevance) return subset_hyperprior(given, pool);
  Hyperprior all{{}, open_lengths && pool.cols() > 1 ? kLengthSpread : 0};
  for (const Candidate& viewed :
       open_lengths ? under_each_view(given, pool) : std::vector{Candidate{given}}) {
    for (const double variance : kSignalVariances) {
      all.candidates.push_back(viewed);
      if (options.signal_variance) break;
      all.candidates.back().prior.covariance.signal_variance = variance;
    }
  }
  return all;
}

}  // namespace prospect
