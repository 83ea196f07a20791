// The lookahead under the shared model of many classes. Whatever its answer, a label at q takes
// c_xq^2 / (v_q + noise) from the variance at a target x. That matters where the decision is in
// doubt, so the label's gain is
//
//   sum over the components of weight x sharpness^2 x sum over x of u_x^2 c_xq^2 / (v_q + noise),
//
// with u from doubts(). The score puts the gain in units of risk, by taking the risk to fall as the
// standard deviations do: by half of the share that is removed of the sum of u_x^2 v_x.
#pragma once

#include "model/multiclass.hpp"
#include "model/row_set.hpp"

namespace prospect {

class VarianceReduction {
 public:
  /// The targets are sampled if there are more than this, unless the caller allows more.
  static constexpr Index kTargets = 1024;

  VarianceReduction() = default;

  /// The classifier's model may have taken in pending rows, but its marginals must be those of the
  /// real labels alone.
  VarianceReduction(const MulticlassClassifier& classifier, const RowSet& targets,
                    const CostMatrix& costs, std::uint64_t seed, Index most_targets = kTargets);

  /// Returns the risk that is expected once the pending rows are labelled.
  [[nodiscard]] double risk() const { return risk_; }

  /// Returns a matrix whose line q has the squared norm (v_q + noise) x the score of candidate q
  /// under one component. It is c_xq with a factor for each target, so a label changes it by rank
  /// one, as it does c.
  [[nodiscard]] PaddedMatrix<double> weighted_covariances(Index component,
                                                          const RegressionRows& candidates) const;

  /// Returns each candidate's score, on all ranks. It takes O(n + d) for each pair of a candidate
  /// and a sampled target.
  [[nodiscard]] std::vector<double> scores(const RowSet& candidates, Dispatcher& dispatcher) const;

  void fields(auto& archive) { archive(model_, targets_, factors_); }

 private:
  struct Job;

  Shared<MulticlassModel> model_;
  std::vector<Shared<RegressionRows>> targets_;  ///< The sample, under each component.
  Vector factors_;                               ///< The square root of each target's weight.
  double risk_ = 0;
};

}  // namespace prospect
