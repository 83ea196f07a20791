#include "strategy/shortlist.hpp"

#include "base/random.hpp"
#include "base/stop.hpp"
#include "lookahead/pair_kernel.hpp"
#include "lookahead/target_sampler.hpp"
#include "numerics/ranking.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

constexpr Index kTargets = 512;       ///< The size of each classifier's sample of the targets.
constexpr Index kFewestScored = 16;   ///< The fewest candidates that a pick scores again.
constexpr Index kPendingAtOnce = 32;  ///< The block size for ImaginedMixture::expect().

}  // namespace

Shortlist::Shortlist(const Acquisition& strategy, const ScoreRequest& request)
    : strategy_(strategy),
      request_(request),
      draws_(request.state),
      scores_(request.candidates.size(), HUGE_VAL) {
  const FlushSubnormals flush;
  const MappedMatrix& pool = *request.state.pool;
  const Index pending = std::ssize(request.pending);
  const Index asked = request.candidates.size() + pending;
  Rng rng(stream_seed(request.seed, "shortlist targets"));
  for (const Classifier& one : request.classifiers) {
    Lookahead sample = Lookahead::of(one, request.candidates, request.targets,
                                     strategy.traits().pairwise.value_or(Criterion()));
    if (strategy.traits().pairwise) {
      sample = TargetSampler(sample).draw(sample, kTargets, rng.uniform());
    } else {
      sample.targets = sample.targets.subset({});
    }
    const RowSet& targets = sample.targets;
    Matrix rows(asked + targets.size(), pool.cols());
    rows.topRows(asked - pending) = pool(*request.candidates.rows, kAll);
    rows.middleRows(asked - pending, pending) = pool(request.pending, kAll);
    rows.bottomRows(targets.size()) = (*targets.table)(*targets.rows, kAll);
    members_.push_back(
        {{*one.mixture, std::move(rows), AnswerDraws::kHistories, pending + request.wanted},
         one.costs,
         consecutive(targets.size(), asked),
         Vector::NullaryExpr(targets.size(), [&](Index x) { return sample.weight(x); }),
         targets.find(request.candidates, *request.candidates.rows)});
  }
  for (Index first = asked - pending; first < asked; first += kPendingAtOnce)
    await(consecutive(std::min(kPendingAtOnce, asked - first), first));
}

void Shortlist::await(const Rows& positions) {
  throw_if_stopped();
  for (Member& member : members_) member.imagined.expect(positions);
  for (const Index position : positions) {
    const Matrix signs = draws_.next([&](Index history, Index k) {
      const ImaginedMixture& imagined = members_[k].imagined;
      return combine(imagined.model(history), imagined.moments(history, {position})).p[0];
    });
    for (Index k = 0; k < signs.cols(); ++k) members_[k].imagined.tell(signs.col(k));
  }
}

Vector Shortlist::marginal_scores(const Rows& positions) const {
  Classifiers classifiers;
  for (Index history = 0; history < AnswerDraws::kHistories; ++history) {
    for (std::size_t k = 0; k < members_.size(); ++k) {
      const ImaginedMixture& imagined = members_[k].imagined;
      const Mixture& model = imagined.model(history);
      classifiers.push_back({request_.classifiers[k].positive, members_[k].costs, share(model),
                             share(combine(model, imagined.moments(history, positions)))});
    }
  }
  const Index count = std::ssize(positions);
  ScoreRequest request = request_.under(classifiers, {{}, share(consecutive(count))});
  request.wanted = count;
  const std::vector<double> scores = strategy_.score(request);
  return static_cast<double>(members_.size()) * Eigen::Map<const Vector>(scores.data(), count);
}

Vector Shortlist::lookahead_scores(const Member& member, const Rows& positions,
                                   double& risk) const {
  const ImaginedMixture& imagined = member.imagined;
  Criterion criterion = strategy_.traits().pairwise.value_or(Criterion());
  criterion.costs = member.costs;
  std::vector<PaddedMatrix<double>> rho;
  for (Index i = 0; i < std::ssize(imagined.model(0)); ++i)
    rho.push_back(imagined.correlations(i, positions));
  const auto correlations = [&](Index i, Index first, Index count, PaddedMatrix<double>& band) {
    band.view().topRows(count) = rho[i].view().middleRows(first, count).rightCols(band.cols());
  };
  Rows selves;
  for (const Index q : positions) selves.push_back(member.selves[q]);
  const auto risks = [&](const RowTerms& rows) {
    return Vector::NullaryExpr(rows.size(),
                               [&](Index x) {
                                 const double agree = rows[RowTerms::kAgree][x];
                                 const double differ = rows[RowTerms::kDiffer][x];
                                 return rows[RowTerms::kSign][x] > 0
                                            ? criterion.risk(agree, differ)
                                            : criterion.risk(differ, agree);
                               })
        .eval();
  };
  // A candidate that is a target saves its own risk too, whether or not it is in the sample.
  const double own_weight =
      request_.state.targets ? 0 : 1 / static_cast<double>(request_.targets.size());

  constexpr double kShare = 1.0 / AnswerDraws::kHistories;
  Vector scores = Vector::Zero(std::ssize(positions));
  for (Index history = 0; history < AnswerDraws::kHistories; ++history) {
    const Mixture& model = imagined.model(history);
    const RowTerms candidates = make_row_terms(
        model, Role::kCandidate, imagined.moments(history, positions), member.costs, {});
    const RowTerms targets =
        make_row_terms(model, Role::kTarget, imagined.moments(history, member.targets),
                       member.costs, span_of(member.weights));
    const Tile<RowTerms> tile{candidates, targets, correlations, selves};
    Vector gains = Vector::Zero(scores.size());
    if (criterion.sparse()) {
      screened_gains(tile, {gains.data(), positions.size()});
    } else {
      dense_gains(criterion, tile, {gains.data(), positions.size()});
    }
    scores += kShare * (criterion.unit() * gains + own_weight * risks(candidates));
    risk += kShare * member.weights.dot(risks(targets));
  }
  return scores;
}

std::optional<ScoredRow> Shortlist::next(bool distinct) {
  const FlushSubnormals flush;
  const bool pairwise = strategy_.traits().pairwise.has_value();
  const Index size = std::ssize(scores_);
  ++picks_;
  Rows scored =
      highest(scores_, pairwise ? std::min(size, std::max(kFewestScored, size / picks_)) : size);
  std::erase_if(scored, [&](Index q) { return scores_[q] == -HUGE_VAL; });
  if (scored.empty()) return {};

  double risk = 0;
  Vector fresh = pairwise ? Vector::Zero(std::ssize(scored)) : marginal_scores(scored);
  for (const Member& member : members_) {
    if (pairwise) fresh += lookahead_scores(member, scored, risk);
  }
  for (Index i = 0; i < fresh.size(); ++i) scores_[scored[i]] = fresh[i];
  const Index best = scored[rank(span_of(fresh), 1)[0]];
  const Rows& rows = *request_.candidates.rows;
  ScoredRow pick{rows[best], scores_[best]};
  if (pairwise) pick.risk = std::max(risk - pick.score, 0.0);

  const MappedMatrix& pool = *request_.state.pool;
  for (Index q = 0; q < size; ++q) {
    if (q == best || (distinct && pool.row(rows[q]) == pool.row(pick.row))) scores_[q] = -HUGE_VAL;
  }
  for (Member& member : members_) {
    if (member.selves[best] >= 0) member.weights[member.selves[best]] = 0;
  }
  await({best});
  return pick;
}

}  // namespace prospect
