#include "space/pairs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "gp/sampler.hpp"
#include "numerics/ranking.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

constexpr Index kFewPairs = 2000;
constexpr Index kShortlist = 500;
constexpr Index kMostScanned = 10'000;  ///< Items. The scan is quadratic.

/// All of them if they are few; else `count` draws, without the repeats.
std::set<Pair> some_pairs(Index items, Index count, Rng rng) {
  std::set<Pair> pairs;
  const bool few = items * (items - 1) / 2 <= kFewPairs;
  for (Index b = 1; few && b < items; ++b) {
    for (Index a = 0; a < b; ++a) pairs.insert({a, b});
  }
  for (Index i = 0; !few && i < count; ++i) {
    const Rows two = rng.sample(items, 2);
    pairs.insert(pair_of({two[0], two[1]}));
  }
  return pairs;
}

/// From 0 for the highest; equal values share their mean.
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

void warn_of_twins(const Inputs& items, const Notes& notes) {
  const MappedMatrix& pool = *items.pool;
  Rows order = consecutive(pool.rows());
  std::ranges::stable_sort(order, [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(pool.row(a), pool.row(b));
  });
  const auto twin = std::ranges::adjacent_find(
      order, [&](Index a, Index b) { return pool.row(a) == pool.row(b); });
  if (twin == order.end()) return;
  notes(
      fmt::format("warning: items with the same features, such as {} and {}, get one utility "
                  "whatever the judgements "
                  "say; to tell them apart, give the id column to --categorical too",
                  items.table.place(twin[0]), items.table.place(twin[1])));
}

}  // namespace

Pair pair_of(const Judgement& judgement) {
  return {std::min(judgement.winner, judgement.loser), std::max(judgement.winner, judgement.loser)};
}

Matrix pair_rows(const MappedMatrix& items, const std::vector<Pair>& pairs) {
  Matrix rows(pairs.size(), 2 * items.cols());
  for (Index i = 0; i < rows.rows(); ++i)
    rows.row(i) << items.row(pairs[i][0]), items.row(pairs[i][1]);
  return rows;
}

Examples examples_of(const MappedMatrix& items, const std::vector<Judgement>& judgements) {
  std::vector<Pair> pairs;
  Rows first_won;
  for (const Judgement& one : judgements) {
    pairs.push_back(pair_of(one));
    first_won.push_back(one.winner < one.loser ? 1 : 0);
  }
  return {pair_rows(items, pairs), first_won};
}

Learner pair_learner(const Inputs& items, Dispatcher& dispatcher, const Notes& notes) {
  const MappedMatrix& pool = *items.pool;
  if (pool.rows() < 2)
    throw InputError(items.table.name + " has one item; it takes two to compare");
  warn_of_twins(items, notes);
  if (pool.rows() > kMostScanned)
    notes(fmt::format("each choice looks at {} of the items, drawn anew", kMostScanned));
  const std::set<Pair> targets = some_pairs(pool.rows(), 1000, Rng(stream_seed(0, "target pairs")));
  return {freeze(pair_rows(pool, {})),
          items.options,
          dispatcher,
          notes,
          {.targets = freeze(pair_rows(pool, {targets.begin(), targets.end()})),
           .typical = items.pool}};
}

std::vector<PairSuggestion> choose_pairs(const Inputs& items, const Strategy& strategy,
                                         Learner learner, const PairsSoFar& so_far,
                                         Dispatcher& dispatcher) {
  const Index count = items.pool->rows();
  const Index batch = items.options.batch;
  const Step now = learner.step();
  std::set<Pair> barred(so_far.waiting.begin(), so_far.waiting.end());
  barred.insert(so_far.set_aside.begin(), so_far.set_aside.end());
  std::vector<Pair> asked = so_far.judged;
  asked.insert(asked.end(), barred.begin(), barred.end());
  std::ranges::sort(asked);

  Rng rng(stream_seed(now.seed, "pairs", 0, std::ssize(asked)));
  std::set<Pair> offered = some_pairs(count, kShortlist + batch, rng);
  if (count * (count - 1) / 2 > kFewPairs &&
      dynamic_cast<const ModelFreeStrategy*>(&strategy) == nullptr) {
    const auto* smooth = dynamic_cast<const Smooth*>(&strategy);
    const About about =
        (smooth != nullptr ? smooth->aim() : Smooth::Aim()).about.value_or(About::kFunction);
    const Rows scanned = united(rng.sample(count, std::min(count, kMostScanned)), {});
    for (const Pair& pair : most_informative_pairs(learner.models()[0], items.pool, scanned, asked,
                                                   about, kShortlist, dispatcher))
      offered.insert(pair);
  }
  std::vector<Pair> pairs;
  std::ranges::set_difference(offered, asked, std::back_inserter(pairs));
  if (pairs.empty()) std::ranges::set_difference(offered, barred, std::back_inserter(pairs));

  const Rows awaited = learner.add_rows(pair_rows(*items.pool, so_far.waiting));
  const Index first = learner.pool().rows();
  learner.add_rows(pair_rows(*items.pool, pairs));
  std::vector<PairSuggestion> chosen;
  for (const Suggestion& pick : choose(strategy, learner.step(awaited), batch, dispatcher))
    chosen.push_back({pairs[pick.row - first], pick});
  return chosen;
}

std::vector<Standing> standings(const Inputs& items, const Learner& learner) {
  constexpr Index kDraws = 400;
  const Index count = items.pool->rows();
  require_memory(4.0 * kDraws * sizeof(double) * static_cast<double>(count), "ranking the items");
  const Belief belief = learner.predict(items.pool)[0].belief;
  Rng rng(stream_seed(items.options.seed, "standings"));
  Matrix draws(kDraws, count);
  double share = 0;
  Index drawn = 0;
  for (const auto& [weight, posterior] : *belief.model) {
    const Index more = std::llround((share += weight) * kDraws) - drawn;
    if (more == 0) continue;
    draws.middleRows(drawn, more) =
        sample_functions(posterior, *items.pool, consecutive(count), more, rng).view();
    drawn += more;
  }
  Matrix ranks(count, kDraws);
  for (Index i = 0; i < kDraws; ++i) {
    draws.row(i).array() -= draws.row(i).mean();
    ranks.col(i) = ranks_of(draws.row(i));
  }

  const Vector& utility = belief.pool->mean;
  std::vector<Standing> all;
  for (const Index row : rank({utility.data(), static_cast<std::size_t>(count)}, count)) {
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
