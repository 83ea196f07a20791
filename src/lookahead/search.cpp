#include "lookahead/search.hpp"

#include "lookahead/local.hpp"
#include "lookahead/pair_sums.hpp"
#include "lookahead/race.hpp"
#include "lookahead/reference.hpp"
#include "lookahead/refit.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

constexpr double kUnscored = -std::numeric_limits<double>::infinity();

/// Candidates beyond those wanted that are scored exactly at first. They cost little next to
/// preparing the targets, and nearly always spare a second round.
constexpr Index kSpareFinalists = 7;

/// Likewise, of a race's winners.
constexpr Index kSpareWinners = 15;

/// w_q r_q: a candidate that is a target saves its own risk too.
Vector own_risks(const Outlook& outlook) {
  const Lookahead& problem = outlook.problem;
  const Marginals& pool = *outlook.belief.pool;
  const Rows& rows = *problem.candidates.rows;
  const Rows selves = problem.targets.find(problem.candidates, rows);
  return Vector::NullaryExpr(std::ssize(rows), [&](Index q) {
    return selves[q] < 0 ? 0
                         : problem.weight(selves[q]) *
                               problem.criterion.risk(pool.p[rows[q]], pool.not_p[rows[q]]);
  });
}

Vector exact_gains(const Lookahead& problem, Search search, Dispatcher& dispatcher) {
  if (problem.criterion.locality > 0) return local_gains(problem, dispatcher);
  if (search == Search::kReference) return reference_gains(problem, dispatcher);
  if (problem.criterion.update == Update::kRefit) return refit_gains(problem, dispatcher);
  return pair_gains(problem, dispatcher);
}

bool has_bounds(const Criterion& criterion) {
  return criterion.update == Update::kJoint && criterion.loss != Loss::kLog &&
         criterion.locality == 0;
}

template <class Figures>
Vector mean_over(const std::vector<Outlook>& outlooks, Figures figures) {
  Vector sum = figures(outlooks[0]);
  for (const Outlook& outlook : std::span(outlooks).subspan(1)) sum += figures(outlook);
  if (outlooks.size() > 1) sum /= static_cast<double>(outlooks.size());
  return sum;
}

/// Whether an exhaustive search would keep a core busy for more than a second or two.
bool is_slow(const std::vector<Outlook>& outlooks) {
  constexpr double kMostWork = 2e11;  // In multiplications of single precision.
  const Lookahead& problem = outlooks[0].problem;
  const auto n = static_cast<double>(problem.model->front().posterior.data.size());
  const auto d = static_cast<double>(problem.targets.table->cols());
  const double bounded = n + d + 60;
  const double each = has_bounds(problem.criterion) ? bounded
                      : problem.criterion.update == Update::kRefit
                          ? 30 * bounded + 8 * n * (n + 4 * d)
                          : 4 * bounded + 2000;
  std::size_t components = 0;
  for (const Outlook& one : outlooks) components += one.problem.model->size();
  return each * static_cast<double>(problem.pairs()) * static_cast<double>(components) > kMostWork;
}

}  // namespace

bool will_race(const std::vector<Outlook>& outlooks, Index wanted, Search search) {
  return 2 * (wanted + kSpareWinners) < outlooks[0].problem.candidates.size() &&
         (search == Search::kRace || (search == Search::kAuto && is_slow(outlooks)));
}

std::vector<double> lookahead_scores(const std::vector<Outlook>& outlooks, Index wanted,
                                     Search search, Dispatcher& dispatcher, std::uint64_t seed) {
  const Vector own = mean_over(outlooks, own_risks);
  std::vector<double> scores(own.size(), kUnscored);
  const auto score = [&](const Rows& finalists) {
    if (finalists.empty()) return;
    const Vector gains = mean_over(outlooks, [&](const Outlook& one) {
      return exact_gains(one.problem.only(finalists), search, dispatcher);
    });
    for (Index i = 0; i < gains.size(); ++i) scores[finalists[i]] = own[finalists[i]] + gains[i];
  };

  if (will_race(outlooks, wanted, search)) {
    score(race(outlooks, own, wanted + kSpareWinners, seed, dispatcher));
  } else if (search == Search::kReference || 2 * (wanted + kSpareFinalists) >= own.size() ||
             !has_bounds(outlooks[0].problem.criterion) || !resolve_in_float(outlooks)) {
    score(consecutive(own.size()));
  } else {
    // The candidates of highest bound, then every other whose bound reaches the scores found.
    Vector bounds =
        mean_over(outlooks, [&](const Outlook& one) { return gain_bounds(one, dispatcher); });
    bounds += own;
    score(highest({bounds.data(), scores.size()}, wanted + kSpareFinalists));
    const double to_reach = tied_with(scores[rank(scores, wanted).back()]);
    Rows contenders;
    for (Index q = 0; q < own.size(); ++q) {
      if (scores[q] == kUnscored && bounds[q] >= to_reach) contenders.push_back(q);
    }
    score(contenders);
  }
  return scores;
}

}  // namespace prospect
