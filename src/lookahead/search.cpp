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

/// This many candidates beyond those wanted are scored exactly at first. They cost little next to
/// preparing the targets, and nearly always spare a second round.
constexpr Index kSpareFinalists = 7;

/// A race has this many winners beyond those wanted, and all are scored exactly.
constexpr Index kSpareWinners = 15;

/// A quick search scores its finalists on this many targets, if there are over twice as many.
constexpr Index kQuickTargets = 50'000;

/// Returns w_q r_q for each candidate, as a candidate that is a target saves its own risk too.
Vector own_risks(const Lookahead& problem) {
  const Marginals& pool = *problem.candidates.marginals;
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

template <class Figures>
Vector mean_over(const std::vector<Lookahead>& problems, Figures figures) {
  Vector sum = figures(problems[0]);
  for (const Lookahead& problem : std::span(problems).subspan(1)) sum += figures(problem);
  if (problems.size() > 1) sum /= static_cast<double>(problems.size());
  return sum;
}

/// Returns about how many multiplications of single precision an exhaustive search takes.
/// With `whitening` that includes the O(n^2) of each target in double precision, which a race
/// spares.
double work_of(const std::vector<Lookahead>& problems, bool whitening) {
  const Lookahead& problem = problems[0];
  const auto n = static_cast<double>(problem.model->front().posterior.basis.size());
  const auto d = static_cast<double>(problem.targets.table->cols());
  const double bounded = n + d + 60;
  const double each = problem.criterion.has_bounds() ? bounded
                      : problem.criterion.update == Update::kRefit
                          ? 30 * bounded + 8 * n * (n + 4 * d)
                          : 4 * bounded + 2000;
  std::size_t components = 0;
  for (const Lookahead& one : problems) components += one.model->size();
  const double of_targets = whitening ? 2 * n * n * static_cast<double>(problem.targets.size()) : 0;
  return (each * static_cast<double>(problem.pairs()) + of_targets) *
         static_cast<double>(components);
}

}  // namespace

bool will_race(const std::vector<Lookahead>& problems, Index wanted, Search search) {
  constexpr double kMostWork = 2e11;  // This much keeps a core busy for a second or two.
  constexpr double kMostQuickWork = 4e9;
  return 2 * (wanted + kSpareWinners) < problems[0].candidates.size() &&
         (search == Search::kRace ||
          (search == Search::kAuto && work_of(problems, false) > kMostWork) ||
          (search == Search::kQuick && work_of(problems, true) > kMostQuickWork));
}

std::vector<double> lookahead_scores(const std::vector<Lookahead>& problems, Index wanted,
                                     Search search, Dispatcher& dispatcher, std::uint64_t seed) {
  const Vector own = mean_over(problems, own_risks);
  std::vector<double> scores(own.size(), kUnscored);
  const auto score = [&](const Rows& finalists) {
    if (finalists.empty()) return;
    const Vector gains = mean_over(problems, [&](const Lookahead& one) {
      if (search != Search::kQuick || one.targets.size() <= 2 * kQuickTargets)
        return exact_gains(one.only(finalists), search, dispatcher);
      return exact_gains(TargetSampler(one).draw(one.only(finalists), kQuickTargets, 0.5), search,
                         dispatcher);
    });
    for (Index i = 0; i < gains.size(); ++i) scores[finalists[i]] = own[finalists[i]] + gains[i];
  };

  if (will_race(problems, wanted, search)) {
    score(race(problems, own, wanted + kSpareWinners, seed, dispatcher));
  } else if (search == Search::kReference || 2 * (wanted + kSpareFinalists) >= own.size() ||
             !problems[0].criterion.has_bounds() || !resolve_in_float(problems)) {
    score(consecutive(own.size()));
  } else {
    // Score the candidates of highest bound, and then all others whose bound reaches those scores.
    Vector bounds =
        mean_over(problems, [&](const Lookahead& one) { return gain_bounds(one, dispatcher); });
    bounds += own;
    score(highest(span_of(bounds), wanted + kSpareFinalists));
    const double to_reach = tied_with(scores[rank(scores, wanted).back()]);
    Rows contenders;
    for (Index q = 0; q < own.size(); ++q) {
      if (scores[q] == kUnscored && bounds[q] >= to_reach) contenders.push_back(q);
    }
    if (search == Search::kQuick && std::ssize(contenders) > 4 * (wanted + kSpareWinners)) {
      std::vector<Lookahead> among;
      among.reserve(problems.size());
      for (const Lookahead& one : problems) among.push_back(one.only(contenders));
      Rows winners = race(among, own(contenders), wanted + kSpareWinners, seed, dispatcher);
      for (Index& i : winners) i = contenders[i];
      contenders = std::move(winners);
    }
    score(contenders);
  }
  return scores;
}

}  // namespace prospect
