#include "strategy/climb.hpp"

#include "base/random.hpp"
#include "lookahead/smooth.hpp"
#include "lookahead/target_sampler.hpp"
#include "numerics/subnormals.hpp"
#include "strategy/fantasies.hpp"

namespace prospect {
namespace {

/// A task is the ascent from one starting point.
struct ClimbJob {
  static constexpr std::string_view kName = "climbing";
  static constexpr double kTolerance = 2e-3;  ///< The tolerance, relative to the starting score.
  static constexpr int kMostEvaluations = 25;
  static constexpr double kSide = 4;  ///< The side of the box, as the optimiser sees it.

  std::vector<Lookahead> problems;  ///< The objective is the sum of their scores.
  std::optional<About> about;
  Matrix starts;
  Box box;
  double least_score;  ///< A start that scores less is scaled as if it scored this.
  std::vector<SmoothScore> scores{};

  void fields(auto& archive) { archive(problems, about, starts, box.least, box.most, least_score); }

  void prepare() {
    const FlushSubnormals flush;
    for (const Lookahead& problem : problems) scores.emplace_back(problem, about);
  }

  /// The objective is divided by the starting score, and the box is mapped to [0, kSide]^d, so that
  /// the optimiser's first step has a sensible size.
  [[nodiscard]] Vector run(Index task) const {
    const FlushSubnormals flush;
    const Index d = starts.cols();
    const Eigen::Map<const Vector> least(box.least.data(), d);
    const Vector unit = (Eigen::Map<const Vector>(box.most.data(), d) - least) / kSide;
    const auto point = [&](std::span<const double> u) -> Vector {
      return least + unit.cwiseProduct(Eigen::Map<const Vector>(u.data(), d));
    };
    std::optional<double> first;
    const auto objective = [&](std::span<const double> u, std::span<double> slope) {
      Vector gradient = Vector::Zero(d);
      double sum = 0;
      for (const SmoothScore& score : scores) sum += score(point(u), gradient);
      if (!first) first = std::max(std::abs(sum), least_score);
      Eigen::Map<Vector>(slope.data(), d) = gradient.cwiseProduct(unit) / *first;
      return sum / *first;
    };
    const Vector start =
        (starts.row(task).transpose() - least).cwiseQuotient(unit).cwiseMax(0).cwiseMin(kSide);
    return point(maximise(objective, {start.begin(), start.end()},
                          {std::vector(d, 0.0), std::vector(d, kSide)}, kTolerance,
                          kMostEvaluations)
                     .x);
  }
};

}  // namespace

Matrix climb(const Acquisition& strategy, const PoolState& state, const Rows& starts,
             const Box& box, Dispatcher& dispatcher) {
  constexpr Index kTargets = 512;  // For each classifier, over all histories.
  const SmoothObjective& objective = *strategy.traits().smooth;
  Fantasies fantasies(state);
  for (const Index row : state.pending) fantasies.await(row);

  ClimbJob job{
      {}, objective.about, (*state.pool)(starts, kAll), box, 1e-12 * objective.scale(state.costs)};
  Rng rng(stream_seed(state.seed, "climb", 0, std::ssize(state.pending)));
  for (const Classifier& one : fantasies.classifiers(dispatcher)) {
    const Lookahead problem = Lookahead::of(one, {}, state.target_rows(), {.loss = objective.loss});
    job.problems.push_back(
        TargetSampler(problem).draw(problem, kTargets / fantasies.histories(), rng.uniform()));
  }
  Matrix ends(starts.size(), state.pool->cols());
  dispatcher.each(std::move(job), ends.rows(),
                  [&](Index task, const Vector& end) { ends.row(task) = end; });
  return ends;
}

}  // namespace prospect
