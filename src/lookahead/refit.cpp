#include "lookahead/refit.hpp"

#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

/// A task is a few candidates, which share the covariances between the old labels and the targets.
struct RefitJob {
  static constexpr std::string_view kName = "scoring (refit)";
  static constexpr Index kCandidatesEach = 4;

  Lookahead problem;

  void fields(auto& archive) { archive(problem); }
  [[nodiscard]] Index pairs() const { return problem.pairs(); }

  /// One label of one candidate.
  struct Outcome {
    Index candidate;  ///< The candidate's position within the task.
    double probability;
    Mixture model;
  };

  [[nodiscard]] Vector risks(const Mixture& model, Matrix moments) const {
    const Marginals at = combine(model, std::move(moments));
    return Vector::NullaryExpr(
        at.p.size(), [&](Index x) { return problem.criterion.risk(at.p[x], at.not_p[x]); });
  }

  /// Adds what each candidate gains at one panel of targets.
  void add_panel(std::span<const Index> asked, const std::vector<Outcome>& outcomes, Index panel,
                 Vector& gains) const {
    const Mixture& model = *problem.model;
    const std::span<const Index> rows = problem.targets.panel(panel);
    std::vector<Matrix> moments(outcomes.size(), Matrix(rows.size(), mean_of(std::ssize(model))));
    for (Index i = 0; i < std::ssize(model); ++i) {
      const Posterior& old = model[i].posterior;
      const Covariance& covariance = old.prior.covariance;
      const Points<double> targets =
          to_points(covariance, old.centre, *problem.targets.table, rows);
      const PaddedMatrix<double> own = covariance_tile(
          covariance, to_points(covariance, old.centre, *problem.candidates.table, asked), targets);
      PaddedMatrix<double> k(old.inputs.size() + 1, targets.size());
      k.view().topRows(old.inputs.size()) = covariance_tile(covariance, old.inputs, targets).view();
      const Vector variances = covariance.variances(*problem.targets.table, rows);
      for (std::size_t j = 0; j < outcomes.size(); ++j) {
        k.view().row(old.inputs.size()) = own.view().row(outcomes[j].candidate);
        const Projection at = project(outcomes[j].model[i].posterior, k, 0, variances);
        moments[j].col(mean_of(i)) = at.mean;
        moments[j].col(variance_of(i)) = at.variance;
      }
    }

    const Rows selves = problem.targets.find(problem.candidates, asked);
    const Vector present = risks(model, (*problem.targets.moments)(rows, kAll));
    for (std::size_t j = 0; j < outcomes.size(); ++j) {
      const auto& [q, probability, refitted] = outcomes[j];
      const Vector after = risks(refitted, std::move(moments[j]));
      for (Index x = 0; x < after.size(); ++x) {
        const Index target = panel * RowSet::kPanel + x;
        if (target != selves[q])
          gains[q] += probability * problem.weight(target) * (present[x] - after[x]);
      }
    }
  }

  [[nodiscard]] Vector run(Index task) const {
    const FlushSubnormals flush;
    const MappedMatrix& pool = *problem.candidates.table;
    const std::span<const Index> asked = problem.candidates.block(task, kCandidatesEach);
    const Marginals at = marginals(*problem.model, pool, asked);
    std::vector<Outcome> outcomes;
    for (Index q = 0; q < std::ssize(asked); ++q) {
      outcomes.push_back({q, at.p[q], refit_with(*problem.model, pool, asked[q], 1)});
      outcomes.push_back({q, at.not_p[q], refit_with(*problem.model, pool, asked[q], -1)});
    }
    Vector gains = Vector::Zero(std::ssize(asked));
    for (Index panel = 0; panel < problem.targets.panels(); ++panel)
      add_panel(asked, outcomes, panel, gains);
    return gains;
  }
};

}  // namespace

Vector refit_gains(const Lookahead& problem, Dispatcher& dispatcher) {
  Vector gains(problem.candidates.size());
  dispatcher.each(RefitJob{problem}, divide_up(gains.size(), RefitJob::kCandidatesEach),
                  [&](Index task, const Vector& part) {
                    gains.segment(task * RefitJob::kCandidatesEach, part.size()) = part;
                  });
  return gains;
}

}  // namespace prospect
