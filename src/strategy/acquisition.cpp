#include "strategy/acquisition.hpp"

#include <fmt/format.h>

#include <numbers>

#include "numerics/normal.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

/// Returns one class of the shared model against the rest, as a probit classifier that has
/// marginals only. The latent variance is scaled by pi / 8, as the logistic function is close to
/// Phi(sqrt(pi / 8) x), and the latent mean is chosen to give the class's probability.
Classifier against_rest(const ClassMarginals& all, Index positive, const CostMatrix& costs) {
  const Vector p = all.p.col(positive);
  const Vector variance = std::numbers::pi / 8 * all.variance;
  const Vector mean = p.unaryExpr(&normal_quantile).array() * (1 + variance.array()).sqrt();
  Matrix moments(p.size(), 2);
  moments << mean, variance;
  return {positive, costs.against_rest(positive), share(Mixture(1)),
          share(Marginals{p, 1 - p.array(), mean, variance, freeze(std::move(moments))})};
}

}  // namespace

std::vector<ScoredRow> best_of(const CandidateScores& found, const ScoreRequest& request) {
  std::vector<ScoredRow> chosen;
  for (const Index i : rank(found.scores, request.wanted)) {
    chosen.push_back({(*request.candidates.rows)[i], found.scores[i]});
    if (found.risk) chosen.back().risk = std::max(*found.risk - found.scores[i], 0.0);
  }
  return chosen;
}

CandidateScores Acquisition::score_classes(const ScoreRequest& request,
                                           const MulticlassClassifier& classifier) const {
  Classifiers one(1);
  ScoreRequest each = request.under(one, request.candidates);
  each.wanted = request.candidates.size();  // The best sum may be no class's best.
  std::vector<double> sums(each.wanted);
  for (Index positive = 0; positive < request.state.costs.classes(); ++positive) {
    one[0] = against_rest(*classifier.pool, positive, request.state.costs);
    std::ranges::transform(sums, score(each), sums.begin(),
                           [](double a, double b) { return std::fmax(a + b, -HUGE_VAL); });
  }
  return {sums};
}

CandidateScores Acquisition::score_values(const ScoreRequest& request) const {
  return {score(request.under(Classifiers(1), request.candidates))};
}

Shared<ValueMarginals> awaiting_marginals(const ScoreRequest& request) {
  const PoolState& state = request.state;
  if (request.pending.empty()) return state.surrogate->pool;
  return share(
      predict(share(state.surrogate->model->with_pending((*state.pool)(request.pending, kAll))),
              state.pool, request.dispatcher));
}

std::vector<double> PerClassifier::score(const ScoreRequest& request) const {
  const auto count = static_cast<double>(request.classifiers.size());
  std::vector<double> mean(request.candidates.size());
  ScoreRequest each = request;
  if (count > 1) each.wanted = std::ssize(mean);  // The best mean may be no classifier's best.
  for (const Classifier& classifier : request.classifiers) {
    const std::vector<double> scores = score_under(each, classifier);
    const auto missing = std::ranges::count_if(scores, [](double s) { return std::isnan(s); });
    if (scores.size() != mean.size() || missing > 0) {
      throw std::runtime_error(fmt::format(
          "the strategy gave {} scores, {} of them NaN, for {} candidates; each needs one number",
          scores.size(), missing, mean.size()));
    }
    // Opposite infinities give NaN, which fmax turns into the lowest score.
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] = std::fmax(mean[i] + scores[i] / count, -HUGE_VAL);
  }
  return mean;
}

}  // namespace prospect
