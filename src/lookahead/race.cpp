#include "lookahead/race.hpp"

#include "base/random.hpp"
#include "lookahead/pair_sums.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

// docs/performance.md has the loss at these settings.
constexpr Index kFirstSample = 512;
constexpr Index kSampleGrowth = 3;
constexpr Index kKeepOneIn = 4;
constexpr Index kLargestSample = 40'000;  ///< Its error is far below the gaps that matter.

/// This share of the draws is uniform. It bounds the weights, and so keeps the sums in range.
constexpr double kUniformShare = 1.0 / 6;

}  // namespace

TargetSampler::TargetSampler(const Lookahead& problem) : cumulative_{0} {
  const Marginals& at = *problem.targets.marginals;
  const Event& event = problem.model->front().posterior.prior.event;
  cumulative_.reserve(problem.targets.size() + 1);
  for (const Index row : *problem.targets.rows) {
    // No label moves the row's p by much more than sigma = s sqrt(p (1 - p)): see RowTerms.
    const double sigma_squared =
        at.p[row] * at.not_p[row] * at.variance[row] / event.variance(at.variance[row]);
    cumulative_.push_back(cumulative_.back() +
                          problem.criterion.gain_scale(at.p[row], at.not_p[row], sigma_squared));
  }
  const double scale = (1 - kUniformShare) / std::max(cumulative_.back(), 1e-300);
  const double uniform =
      kUniformShare / static_cast<double>(std::max<Index>(problem.targets.size(), 1));
  for (std::size_t x = 0; x < cumulative_.size(); ++x) {
    cumulative_[x] = scale * cumulative_[x] + uniform * static_cast<double>(x);
  }
}

Lookahead TargetSampler::draw(Lookahead problem, Index count, double offset) const {
  if (count >= problem.targets.size()) return problem;
  const double step = cumulative_.back() / static_cast<double>(count);
  Rows drawn;
  std::vector<double> weights;
  for (Index i = 0; i < count; ++i) {
    const double at = (static_cast<double>(i) + offset) * step;
    const Index x =
        std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, at) - cumulative_.begin() - 1;
    if (drawn.empty() || drawn.back() != x) {
      drawn.push_back(x);
      weights.push_back(0);
    }
    weights.back() += problem.weight(x) * step / (cumulative_[x + 1] - cumulative_[x]);
  }
  problem.targets = problem.targets.subset(drawn);
  problem.weights = share(Vector(Eigen::Map<const Vector>(weights.data(), std::ssize(weights))));
  return problem;
}

Rows race(const std::vector<Lookahead>& problems, const Vector& own, Index count,
          std::uint64_t seed, Dispatcher& dispatcher) {
  const std::vector<TargetSampler> samplers(problems.begin(), problems.end());
  const Index targets = problems[0].targets.size();
  const auto gains_of = resolve_in_float(problems) ? gain_estimates : pair_gains;
  Rng rng(stream_seed(seed, "race"));

  Rows running = consecutive(own.size());
  Vector gains = Vector::Zero(own.size());  // The mean over the rounds, by their sizes.
  Index drawn = 0;
  for (Index sample = kFirstSample; std::ssize(running) > count; sample *= kSampleGrowth) {
    // Each problem takes its own part of the sample, as their scores are averaged anyway.
    const Index each = divide_up(sample, std::ssize(problems));
    const bool whole = each >= targets;
    drawn += sample;
    const double share = whole ? 1 : static_cast<double>(sample) / static_cast<double>(drawn);
    gains *= 1 - share;
    for (std::size_t i = 0; i < problems.size(); ++i) {
      Lookahead round = samplers[i].draw(problems[i].only(running), each, rng.uniform());
      round.criterion.update = Update::kJoint;
      gains += share / static_cast<double>(problems.size()) * gains_of(round, dispatcher);
    }

    const Vector scores = own(running) + gains;
    const bool last = whole || sample >= kLargestSample;
    const Rows kept = highest({scores.data(), running.size()},
                              last ? count : std::max(count, gains.size() / kKeepOneIn));
    gains = gains(kept).eval();
    for (std::size_t i = 0; i < kept.size(); ++i) running[i] = running[kept[i]];
    running.resize(kept.size());
  }
  return running;
}

}  // namespace prospect
