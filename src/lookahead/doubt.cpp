#include "lookahead/doubt.hpp"

#include <cmath>

#include "base/random.hpp"
#include "numerics/ranking.hpp"

namespace prospect {

Rows doubtful_rows(const Classifiers& classifiers, const Rows& rows, Index count, Index most,
                   std::uint64_t seed) {
  if (std::ssize(rows) <= std::min(count, most)) return rows;
  std::vector<double> risks(rows.size());
  for (const Classifier& one : classifiers) {
    const Criterion criterion{one.costs};
    for (std::size_t i = 0; i < rows.size(); ++i)
      risks[i] += criterion.risk(one.pool->p[rows[i]], one.pool->not_p[rows[i]]);
  }
  return doubtful_rows(risks, rows, count, most, seed);
}

Rows doubtful_rows(std::span<const double> risks, const Rows& rows, Index count, Index most,
                   std::uint64_t seed) {
  double least = HUGE_VAL;
  for (const Index i : highest(risks, std::min(count, std::ssize(rows))))
    least = std::min(least, tied_with(risks[i]));

  // The highest of weight / Exp(1) are a weighted sample (Efraimidis and Spirakis 2006).
  Rng rng(stream_seed(seed, "doubtful rows"));
  Rows doubtful;
  std::vector<double> keys;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (risks[i] < least) continue;
    doubtful.push_back(rows[i]);
    keys.push_back(risks[i] / std::sqrt(-std::log(rng.uniform())));
  }
  Rows drawn = highest(keys, std::min(most, std::ssize(keys)));
  for (Index& i : drawn) i = doubtful[i];
  return drawn;
}

Vector doubts(const ClassMarginals& marginals, const Rows& rows, const CostMatrix& costs) {
  Vector expected(costs.classes());
  return Vector::NullaryExpr(std::ssize(rows), [&](Index i) {
    expected.noalias() = marginals.p.row(rows[i]).lazyProduct(costs.values);
    Index best = 0;
    Index second = 0;
    const double least = expected.minCoeff(&best);
    expected[best] = HUGE_VAL;
    const double gap = expected.minCoeff(&second) - least;
    const auto differences = costs.values.col(second) - costs.values.col(best);
    const double gain = differences.maxCoeff();
    const double loss = -differences.minCoeff();
    if (!(gain > 0 && loss > 0)) return 0.0;  // No class could change the decision.
    return std::max(1 - gap / gain, 0.0) * std::sqrt(gain / (gain + loss) * loss);
  });
}

double mean_risk(const ClassMarginals& marginals, const Rows& rows, const CostMatrix& costs) {
  double sum = 0;
  for (const Index row : rows) sum += marginals.p.row(row).lazyProduct(costs.values).minCoeff();
  return sum / static_cast<double>(std::max<std::size_t>(rows.size(), 1));
}

}  // namespace prospect
