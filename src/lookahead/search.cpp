#include "lookahead/search.hpp"

#include <algorithm>
#include <limits>

#include "core/ranking.hpp"
#include "lookahead/pair_sums.hpp"
#include "lookahead/reference.hpp"
#include "lookahead/refit.hpp"

namespace prospect {
namespace {

constexpr double kUnscored = -std::numeric_limits<double>::infinity();

/// Candidates beyond those wanted that are scored exactly at first. They cost little next to
/// preparing the targets, and nearly always spare a second round.
constexpr Index kSpareFinalists = 7;

/// w_q r_q: a candidate that is a target saves its own risk too.
Vector own_risks(const Lookahead& problem, const Marginals& pool) {
  Vector own = Vector::Zero(problem.candidates.size());
  for (Index q = 0; q < own.size(); ++q) {
    const Index self = problem.targets.find(problem.candidates, q);
    const Index row = (*problem.candidates.rows)[q];
    if (self >= 0) {
      own[q] = (*problem.weights)[self] * problem.criterion.risk(pool.p[row], pool.not_p[row]);
    }
  }
  return own;
}

Vector exact_gains(const Lookahead& problem, Search search, Dispatcher& dispatcher) {
  if (search == Search::kReference) return reference_gains(problem, dispatcher);
  if (problem.criterion.update == Update::kRefit) return refit_gains(problem, dispatcher);
  return pair_gains(problem, dispatcher);
}

template <class Figures>
Vector mean_over(const std::vector<Outlook>& outlooks, Figures figures) {
  Vector sum = figures(outlooks[0]);
  for (const Outlook& outlook : std::span(outlooks).subspan(1)) sum += figures(outlook);
  return sum / static_cast<double>(outlooks.size());
}

/// Scores the candidates of highest bound, then every other whose bound reaches the scores found.
std::vector<double> bound_and_score(const std::vector<Outlook>& outlooks, const Vector& own,
                                    Index wanted, Dispatcher& dispatcher) {
  const Vector bounds = own + mean_over(outlooks, [&](const Outlook& one) {
                          return gain_bounds(one.problem, dispatcher);
                        });
  std::vector<double> scores(own.size(), kUnscored);
  const auto score = [&](Rows finalists) {
    if (finalists.empty()) return;
    std::ranges::sort(finalists);
    const Vector gains = mean_over(outlooks, [&](const Outlook& one) {
      return pair_gains(one.problem.only(finalists), dispatcher);
    });
    for (Index i = 0; i < gains.size(); ++i) scores[finalists[i]] = own[finalists[i]] + gains[i];
  };
  score(rank({bounds.data(), scores.size()}, wanted + kSpareFinalists));

  const double to_reach = tied_with(scores[rank(scores, wanted).back()]);
  Rows contenders;
  for (Index q = 0; q < own.size(); ++q) {
    if (scores[q] == kUnscored && bounds[q] >= to_reach) contenders.push_back(q);
  }
  score(std::move(contenders));
  return scores;
}

}  // namespace

std::vector<double> lookahead_scores(const std::vector<Outlook>& outlooks, Index wanted,
                                     Search search, Dispatcher& dispatcher) {
  const Vector own =
      mean_over(outlooks, [](const Outlook& one) { return own_risks(one.problem, *one.pool); });
  const bool few_wanted = 2 * (wanted + kSpareFinalists) < own.size();
  if (search == Search::kExhaustive && few_wanted && can_bound(outlooks[0].problem)) {
    return bound_and_score(outlooks, own, wanted, dispatcher);
  }
  const Vector scores = own + mean_over(outlooks, [&](const Outlook& one) {
                          return exact_gains(one.problem, search, dispatcher);
                        });
  return {scores.begin(), scores.end()};
}

double weighted_risk(const Criterion& criterion, const RowSet& targets, const Vector& weights,
                     const Marginals& table) {
  double risk = 0;
  for (Index x = 0; x < targets.size(); ++x) {
    const Index row = (*targets.rows)[x];
    risk += weights[x] * criterion.risk(table.p[row], table.not_p[row]);
  }
  return risk;
}

}  // namespace prospect
