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

}  // namespace prospect
