#include "space/standings.hpp"

#include "base/limits.hpp"
#include "gp/sampler.hpp"
#include "model/predict.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

/// Returns each value's rank, from 0 for the highest. Equal values share their mean rank.
Vector ranks_of(const Vector& values) {
  Rows order = consecutive(values.size());
  std::ranges::sort(order, std::greater(), [&](Index i) { return values[i]; });
  Vector ranks(values.size());
  for (Index first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[order[end]] == values[order[first]]) ++end;
    for (Index i = first; i < end; ++i) ranks[order[i]] = static_cast<double>(first + end - 1) / 2;
  }
  return ranks;
}

}  // namespace

std::vector<Standing> standings(const Mixture& of_pairs, const SharedMatrix& items,
                                std::uint64_t seed, Dispatcher& dispatcher) {
  constexpr Index kDraws = 400;
  const Index count = items->rows();
  require_memory(4.0 * kDraws * sizeof(double) * static_cast<double>(count), "ranking the items");
  const Shared<Mixture> model = share(of_items(of_pairs));
  Rng rng(stream_seed(seed, "standings"));
  Matrix draws(kDraws, count);
  double cumulative = 0;
  Index drawn = 0;
  for (const auto& [weight, posterior] : *model) {
    const Index more = std::llround((cumulative += weight) * kDraws) - drawn;
    if (more == 0) continue;
    draws.middleRows(drawn, more) =
        sample_functions(posterior, *items, consecutive(count), more, rng).view();
    drawn += more;
  }
  Matrix ranks(count, kDraws);
  for (Index i = 0; i < kDraws; ++i) {
    draws.row(i).array() -= draws.row(i).mean();
    ranks.col(i) = ranks_of(draws.row(i));
  }

  const Vector utility = predict(model, items, dispatcher).mean;
  std::vector<Standing> all;
  for (const Index row : rank(span_of(utility), count)) {
    const std::span own(&ranks(row, 0), kDraws);
    std::ranges::sort(own);
    all.push_back({row, utility[row],
                   std::sqrt((draws.col(row).array() - draws.col(row).mean()).square().mean()),
                   1 + std::llround(std::floor(own[kDraws / 20])),
                   1 + std::llround(std::ceil(own[kDraws - 1 - kDraws / 20]))});
  }
  return all;
}

double rank_correlation(const Vector& a, const Vector& b) {
  const double middle = static_cast<double>(a.size() - 1) / 2;
  const Vector x = ranks_of(a).array() - middle;
  const Vector y = ranks_of(b).array() - middle;
  return x.dot(y) / (x.norm() * y.norm());
}

}  // namespace prospect
