#include "lookahead/variance_reduction.hpp"

#include "base/limits.hpp"
#include "base/random.hpp"
#include "lookahead/doubt.hpp"
#include "lookahead/target_sampler.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {

struct VarianceReduction::Job {
  static constexpr std::string_view kName = "scoring (many classes)";
  static constexpr Index kCandidatesEach = 64;
  VarianceReduction problem;
  RowSet candidates;

  void fields(auto& archive) { archive(problem, candidates); }
  [[nodiscard]] Index pairs() const { return candidates.size() * problem.factors_.size(); }

  [[nodiscard]] Vector run(Index task) const {
    const FlushSubnormals flush;
    const std::span<const Index> rows = candidates.block(task, kCandidatesEach);
    Vector scores = Vector::Zero(std::ssize(rows));
    for (Index i = 0; i < problem.model_->components(); ++i) {
      const Regression& regression = problem.model_->regressions[i];
      const RegressionRows asked(regression, *candidates.table, rows);
      scores.array() +=
          problem.weighted_covariances(i, asked).view().rowwise().squaredNorm().array() /
          (asked.variance.array() + regression.noise_variance());
    }
    return scores;
  }
};

VarianceReduction::VarianceReduction(const MulticlassClassifier& classifier, const RowSet& targets,
                                     const CostMatrix& costs, std::uint64_t seed,
                                     Index most_targets)
    : model_(classifier.model) {
  const FlushSubnormals flush;
  const ClassMarginals& real = *classifier.targets;
  const Vector squares = doubts(real, *targets.rows, costs).cwiseAbs2();
  const auto [positions, multiples] =
      TargetSampler(squares).draw(most_targets, Rng(stream_seed(seed, "targets")).uniform());
  const RowSet sample = targets.subset(positions);
  const Index depth = model_->examples.size() + targets.table->cols();
  require_memory(static_cast<double>(model_->components() * depth * sample.size()) * sizeof(double),
                 "looking at every target");

  const Vector weights = squares(positions).cwiseProduct(multiples);
  const double before = weights.dot(real.variance(*sample.rows));
  double after = 0;
  for (Index i = 0; i < model_->components(); ++i) {
    targets_.push_back(share(RegressionRows(model_->regressions[i], *sample.table, *sample.rows)));
    after += model_->priors[i].variance_factor() * weights.dot(targets_[i]->variance);
  }
  const double risk = mean_risk(real, *targets.rows, costs);
  const double unit = before > 0 ? risk / before / 2 : 0;
  factors_ = (unit * weights).cwiseSqrt();
  risk_ = risk - unit * (before - after);
}

PaddedMatrix<double> VarianceReduction::weighted_covariances(
    Index component, const RegressionRows& candidates) const {
  PaddedMatrix<double> c =
      covariance_between(model_->regressions[component], candidates, *targets_[component]);
  c.view().array().rowwise() *=
      std::sqrt(model_->priors[component].variance_factor()) * factors_.transpose().array();
  return c;
}

std::vector<double> VarianceReduction::scores(const RowSet& candidates,
                                              Dispatcher& dispatcher) const {
  std::vector<double> all(candidates.size());
  dispatcher.each(Job{*this, candidates}, divide_up(candidates.size(), Job::kCandidatesEach),
                  [&](Index task, const Vector& part) {
                    std::ranges::copy(span_of(part), all.begin() + task * Job::kCandidatesEach);
                  });
  return all;
}

}  // namespace prospect
