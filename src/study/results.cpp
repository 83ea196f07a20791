#include "study/results.hpp"

#include <algorithm>
#include <cmath>

#include "store/matrices.hpp"

namespace prospect {
namespace {

/// These are the fields of the metrics, in the order of Metric.
constexpr std::array<layout::Reals layout::Curves::*, kMetrics> kMetricFields = {
    &layout::Curves::accuracy, &layout::Curves::cost, &layout::Curves::auc, &layout::Curves::risk,
    &layout::Curves::positives};

void store_curves(const Curves& curves, const layout::Curves& fields, Document& document) {
  for (Index metric = 0; metric < kMetrics; ++metric)
    document.set(fields.*kMetricFields[metric], to_array(curves.metrics[metric]));
}

Curves load_curves(const Document& document, const layout::Curves& fields, Index runs,
                   Index steps) {
  Curves curves;
  for (Index metric = 0; metric < kMetrics; ++metric)
    curves.metrics[metric] = to_matrix(document.array(fields.*kMetricFields[metric], runs, steps));
  return curves;
}

Vector mean_by_run(const Curves& curves, Metric metric) {
  return curves.metrics[metric].rowwise().mean();
}

/// Returns the queries after which the mean accuracy first reaches the target, or NaN if it never
/// does.
double queries_to_reach(double target, const Curves& curves, const Rows& queries) {
  const std::vector<Spread> steps = spread_by_step(curves.metrics[kAccuracy]);
  const auto first =
      std::ranges::find_if(steps, [&](const Spread& step) { return step.mean >= target; });
  return first != steps.end() ? static_cast<double>(queries[first - steps.begin()]) : std::nan("");
}

}  // namespace

void StudyResults::resize(Index runs) {
  const auto extend = [&](Curves& one, Index steps) {
    for (Matrix& metric : one.metrics)
      metric.conservativeResizeLike(Matrix::Constant(runs, steps, std::nan("")));
  };
  for (Curves& one : curves) extend(one, std::ssize(queries));
  extend(top, 1);
}

void StudyResults::store(Document& document) const {
  Texts names;
  for (const Curves& one : curves) {
    store_curves(one, layout::curves(names.size()), document);
    names.push_back(one.strategy);
  }
  store_curves(top, layout::kTop, document);
  document.set(layout::kTopIs, top.strategy);
  document.set(layout::kStrategies, names);
  document.set(layout::kQueries, {queries});
}

StudyResults StudyResults::load(const Document& document) {
  const Index runs = document.get(layout::kTop.accuracy).rows;
  StudyResults results{document.get(layout::kQueries).values,
                       {},
                       load_curves(document, layout::kTop, runs, 1),
                       document.get(layout::option("hyperparameters")) == "hindsight",
                       document.get_or(layout::option("goal"), "") == name_of(GoalKind::kFind)};
  results.top.strategy = document.get(layout::kTopIs);
  const auto& names = document.get(layout::kStrategies);
  document.require(std::ranges::count(names, "random") == 1 && !results.queries.empty(),
                   layout::kStrategies);
  for (const std::string& name : names) {
    results.curves.push_back(load_curves(document, layout::curves(results.curves.size()), runs,
                                         std::ssize(results.queries)));
    results.curves.back().strategy = name;
  }
  return results;
}

std::vector<Spread> spread_by_step(const Matrix& curves) {
  std::vector<Spread> steps;
  for (const auto& step : curves.colwise()) steps.push_back(spread_of(step));
  return steps;
}

std::vector<StrategySummary> summarise(const StudyResults& results, std::optional<double> target) {
  const Curves& random = *std::ranges::find(results.curves, "random", &Curves::strategy);
  const auto final_accuracy = [](const Curves& curves) {
    return spread_of(curves.metrics[kAccuracy].rightCols(1)).mean;
  };
  const Vector passive = mean_by_run(random, kAccuracy);
  const Vector top = mean_by_run(results.top, kAccuracy);
  const double goal = target.value_or(final_accuracy(random));

  std::vector<StrategySummary> summaries;
  for (const Curves& curves : results.curves) {
    const Vector accuracy = mean_by_run(curves, kAccuracy);
    const Spread auc = spread_of(mean_by_run(curves, kAuc));
    const double room = spread_of(top - passive).mean;
    const double labels = queries_to_reach(goal, curves, results.queries);
    summaries.push_back(
        {.strategy = curves.strategy,
         .accuracy = spread_of(accuracy),
         .cost = spread_of(mean_by_run(curves, kCost)),
         .auc = auc,
         .gain = spread_of(accuracy - passive),
         .final_accuracy = final_accuracy(curves),
         .deficiency = room > 0 ? spread_of(top - accuracy).mean / room : std::nan(""),
         .global_score = 2 * auc.mean - 1,
         .target_accuracy = goal,
         .labels_to_target = labels,
         .labels_saved = queries_to_reach(goal, random, results.queries) - labels,
         .found = spread_of(curves.metrics[kPositives].rightCols(1))});
  }
  return summaries;
}

}  // namespace prospect
