#include "lookahead/target_sampler.hpp"

namespace prospect {
namespace {

/// This share of the draws is uniform. It bounds the weights, and so keeps the sums in range.
constexpr double kUniformShare = 1.0 / 6;

Vector gain_scales(const Lookahead& problem) {
  const Marginals& at = *problem.targets.marginals;
  const Event& event = problem.model->front().posterior.prior.event;
  return Vector::NullaryExpr(problem.targets.size(), [&](Index x) {
    const Index row = (*problem.targets.rows)[x];
    // No label moves the row's p by much more than sigma = s sqrt(p (1 - p)): see RowTerms.
    const double sigma_squared =
        at.p[row] * at.not_p[row] * at.variance[row] / event.variance(at.variance[row]);
    return problem.criterion.gain_scale(at.p[row], at.not_p[row], sigma_squared);
  });
}

}  // namespace

TargetSampler::TargetSampler(const Vector& scales) : cumulative_(scales.size() + 1) {
  std::partial_sum(scales.begin(), scales.end(), cumulative_.begin() + 1);
  const double scale = (1 - kUniformShare) / std::max(cumulative_.back(), 1e-300);
  const double uniform = kUniformShare / static_cast<double>(std::max<Index>(scales.size(), 1));
  for (std::size_t x = 0; x < cumulative_.size(); ++x)
    cumulative_[x] = scale * cumulative_[x] + uniform * static_cast<double>(x);
}

TargetSampler::TargetSampler(const Lookahead& problem) : TargetSampler(gain_scales(problem)) {}

TargetSampler::Sample TargetSampler::draw(Index count, double offset) const {
  const Index targets = std::ssize(cumulative_) - 1;
  if (count >= targets) return {consecutive(targets), Vector::Ones(targets)};
  const double step = cumulative_.back() / static_cast<double>(count);
  Sample sample{{}, Vector::Zero(count)};
  Rows& drawn = sample.positions;
  for (Index i = 0; i < count; ++i) {
    const double at = (static_cast<double>(i) + offset) * step;
    const Index x =
        std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, at) - cumulative_.begin() - 1;
    if (drawn.empty() || drawn.back() != x) drawn.push_back(x);
    sample.multiples[std::ssize(drawn) - 1] += step / (cumulative_[x + 1] - cumulative_[x]);
  }
  sample.multiples.conservativeResize(std::ssize(drawn));
  return sample;
}

Lookahead TargetSampler::draw(Lookahead problem, Index count, double offset) const {
  if (count >= problem.targets.size()) return problem;
  Sample sample = draw(count, offset);
  for (Index i = 0; i < sample.multiples.size(); ++i)
    sample.multiples[i] *= problem.weight(sample.positions[i]);
  problem.targets = problem.targets.subset(sample.positions);
  problem.weights = share(std::move(sample.multiples));
  return problem;
}

}  // namespace prospect
