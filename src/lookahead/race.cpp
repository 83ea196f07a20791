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

/// No label moves the row's p by more than about sigma = s sqrt(p (1 - p)), and under the cost loss
/// only a move past the margin e gains anything.
double promise(const Criterion& criterion, const Marginals& at, Index row) {
  const double sigma_squared =
      at.p[row] * at.not_p[row] * at.variance[row] / (1 + at.variance[row]);
  if (criterion.loss != Loss::kCost) return sigma_squared;
  const double e = margin(criterion.costs, at.p[row], at.not_p[row]);
  return std::sqrt(sigma_squared) * sigma_squared / (sigma_squared + 8 * e * e + 1e-300);
}

}  // namespace

TargetSampler::TargetSampler(const Outlook& outlook) : cumulative_{0} {
  const Lookahead& problem = outlook.problem;
  cumulative_.reserve(problem.targets.size() + 1);
  for (const Index row : *problem.targets.rows) {
    cumulative_.push_back(cumulative_.back() +
                          promise(problem.criterion, *outlook.belief.targets, row));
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

Rows race(const std::vector<Outlook>& outlooks, const Vector& own, Index count, std::uint64_t seed,
          Dispatcher& dispatcher) {
  const std::vector<TargetSampler> samplers(outlooks.begin(), outlooks.end());
  const Index targets = outlooks[0].problem.targets.size();
  const auto gains_of = resolve_in_float(outlooks) ? gain_estimates : pair_gains;
  Rng rng(stream_seed(seed, "race"));

  Rows running = consecutive(own.size());
  Vector gains = Vector::Zero(own.size());  // The mean over the rounds, by their sizes.
  Index drawn = 0;
  for (Index sample = kFirstSample; std::ssize(running) > count; sample *= kSampleGrowth) {
    // Each outlook takes its own part of the sample, as their scores are averaged anyway.
    const Index each = divide_up(sample, std::ssize(outlooks));
    const bool whole = each >= targets;
    drawn += sample;
    const double share = whole ? 1 : static_cast<double>(sample) / static_cast<double>(drawn);
    gains *= 1 - share;
    for (std::size_t i = 0; i < outlooks.size(); ++i) {
      Lookahead round = samplers[i].draw(outlooks[i].problem.only(running), each, rng.uniform());
      round.criterion.update = Update::kJoint;
      gains += share / static_cast<double>(outlooks.size()) * gains_of(round, dispatcher);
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
