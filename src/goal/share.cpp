#include "goal/share.hpp"

#include "base/random.hpp"
#include "lookahead/target_sampler.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/normal.hpp"
#include "numerics/product.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

/// Returns the factor on a component's standard deviations. A learned model takes its
/// hyperparameters as known, and so is too sure, the more so when its answers are few.
/// docs/results.md has the coverage.
double sd_inflation(const SurrogatePrior& component, const PoolState& state) {
  if (!state.learned) return 1;
  return std::max(component.misfit, 1.0) *
         (1.2 + 10 / static_cast<double>(state.labels.size() + 1));
}

struct ShareDrawJob {
  static constexpr std::string_view kName = "drawing the share";
  static constexpr Index kDraws = 200;
  Shared<Surrogate> model;
  RowSet sample;
  Vector weights;     ///< The weight of each row of the sample.
  Vector inflations;  ///< Each component's sd_inflation().
  /// The standard deviation of the logarithm of a further factor on each draw.
  double scatter = 0;
  std::uint64_t seed = 0;

  void fields(auto& archive) { archive(model, sample, weights, inflations, scatter, seed); }

  /// Returns the weight of the sample's positive rows, in each draw from one component.
  [[nodiscard]] Vector run(Index i) const {
    const FlushSubnormals flush;
    const Regression& regression = model->regressions[i];
    const RegressionRows at(regression, *sample.table, *sample.rows);
    const Matrix covariance = covariance_between(regression, at, at).view();
    Matrix factor;
    for (double jitter = 1e-11; factor.size() == 0 || !cholesky_in_place(factor); jitter *= 100) {
      if (jitter > 1)
        throw std::runtime_error("the surrogate's covariance could not be factorised");
      factor = covariance;
      factor.diagonal().array() += jitter * regression.prior.covariance.signal_variance;
    }
    Rng rng(stream_seed(seed, "share", i));
    PaddedMatrix<double> normals(sample.size(), kDraws / 2);
    for (Index draw = 0; draw < normals.cols(); ++draw) {
      const double scale =
          inflations[i] *
          std::exp(scatter * normal_quantile((2 * static_cast<double>(draw) + 1) / kDraws));
      for (Index x = 0; x < normals.rows(); ++x) normals[x][draw] = scale * rng.normal();
    }
    const PaddedMatrix<double> errors =
        multiply(to_padded(Matrix(factor.triangularView<Eigen::Lower>())), normals);
    Vector shares = Vector::Zero(kDraws);
    for (Index x = 0; x < sample.size(); ++x) {
      const double past = at.means[0][x] - regression.prior.event.threshold;
      for (Index draw = 0; draw < kDraws; ++draw) {  // Each error serves with both signs.
        if (past + (draw % 2 == 0 ? 1 : -1) * errors[x][draw / 2] >= 0) shares[draw] += weights[x];
      }
    }
    return shares;
  }
};

}  // namespace

Share estimate_share(const PoolState& state, Dispatcher& dispatcher) {
  constexpr Index kSampled = 384;
  constexpr double kTail = 0.025;
  const Shared<Surrogate>& model = state.surrogate->model;
  const Vector& margins = state.surrogate->targets->margin;
  const RowSet all = RowSet::all_of(state.targets ? state.targets : state.pool);
  const Vector weights = state.weights_of(*all.rows) / static_cast<double>(all.size());
  const Vector called = (margins.array() >= 0).cast<double>();
  const double value = state.weights ? weights.dot(called) : called.mean();

  const Vector inflations = Vector::NullaryExpr(
      model->components(), [&](Index i) { return sd_inflation(model->priors[i], state); });
  const double scatter = state.learned ? 0.5 : 0;
  const Vector doubts = (margins.cwiseAbs() / (-inflations.maxCoeff() * std::exp(1.5 * scatter)))
                            .unaryExpr(&normal_cdf);
  const auto [positions, multiples] =
      TargetSampler(weights.cwiseProduct(doubts)).draw(kSampled, 0.5);
  const Vector sampled = weights(positions).cwiseProduct(multiples);
  const std::vector<Vector> draws = dispatcher.map(
      ShareDrawJob{model, all.subset(positions), sampled, inflations, scatter, state.seed},
      model->components());

  // Each drawn share is paired with its probability.
  std::vector<std::pair<double, double>> shares;
  const double rest = value - sampled.dot(Vector(called(positions)));
  for (Index i = 0; i < model->components(); ++i) {
    for (const double part : draws[i])
      shares.emplace_back(rest + part, model->priors[i].weight / ShareDrawJob::kDraws);
  }
  std::ranges::sort(shares);
  const auto quantile = [](auto from) {
    double mass = from->second;
    while (mass < kTail) mass += (++from)->second;
    return from->first;
  };
  // The last figure is the standard error of a ratio of weighted sums, by the delta method.
  return {value, std::clamp(quantile(shares.begin()), 0.0, value),
          std::clamp(quantile(shares.rbegin()), value, std::max(value, 1.0)),
          (weights.array() * (called.array() - value)).matrix().norm()};
}

}  // namespace prospect
