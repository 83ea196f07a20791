// The default strategy, a one-step lookahead. The score is how far a row's label is expected to
// lower the targets' risk (Fredlund 2011, chapter 4).
#include <fmt/format.h>

#include "base/option_values.hpp"
#include "base/random.hpp"
#include "lookahead/doubt.hpp"
#include "lookahead/race.hpp"
#include "lookahead/search.hpp"
#include "lookahead/value_lookahead.hpp"
#include "lookahead/variance_reduction.hpp"
#include "prospect/error.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

Criterion criterion_of(const Settings& settings) {
  Criterion criterion;
  criterion.update = one_of<Update>(
      "update", settings.at("update"),
      {{"joint", Update::kJoint}, {"site", Update::kSite}, {"refit", Update::kRefit}});
  criterion.loss =
      one_of<Loss>("loss", settings.at("loss"),
                   {{"cost", Loss::kCost}, {"brier", Loss::kBrier}, {"log", Loss::kLog}});
  criterion.locality = finite_number("local", settings.at("local"));
  if (criterion.locality >= 0 && criterion.locality < 1) return criterion;
  throw InputError(
      fmt::format("--local is {}; give a correlation from 0 to under 1", criterion.locality));
}

Search search_of(const Settings& settings) {
  return one_of<Search>("search", settings.at("search"),
                        {{"auto", Search::kAuto},
                         {"exhaustive", Search::kExhaustive},
                         {"race", Search::kRace},
                         {"reference", Search::kReference}});
}

double doubtful_share_of(const Settings& settings) {
  const double share = finite_number("doubtful", settings.at("doubtful"));
  if (share > 0 && share <= 1) return share;
  throw InputError(fmt::format("--doubtful is {}; give a share over 0 and up to 1", share));
}

StrategyTraits traits_of(const Criterion& criterion, Search search) {
  StrategyTraits traits{.lowers_risk = true, .smooth = SmoothObjective{.loss = criterion.loss}};
  if ((search == Search::kAuto || search == Search::kRace) && criterion.update != Update::kRefit &&
      criterion.locality == 0)
    traits.pairwise = criterion;
  traits.needs_two_classes =
      criterion.update != Update::kJoint || criterion.loss != Loss::kCost || criterion.locality > 0;
  traits.reads_values = !traits.needs_two_classes;
  return traits;
}

/// Returns a score for every candidate: found[i] at positions[i], and -infinity elsewhere.
std::vector<double> scatter_scores(const std::vector<double>& found, const Rows& positions,
                                   const ScoreRequest& request) {
  std::vector<double> scores(request.candidates.size(), -HUGE_VAL);
  for (std::size_t i = 0; i < found.size(); ++i) scores[positions[i]] = found[i];
  return scores;
}

class ExpectedCost : public Acquisition {
 public:
  explicit ExpectedCost(const Settings& settings)
      : Acquisition(traits_of(criterion_of(settings), search_of(settings))),
        criterion_(criterion_of(settings)),
        search_(search_of(settings)),
        doubtful_share_(doubtful_share_of(settings)) {}

  /// The classifiers are searched together, so only a few candidates need exact scores.
  [[nodiscard]] std::vector<double> score(const ScoreRequest& request) const override {
    const Rows positions = request.candidates.find(
        request.candidates, searched_rows(request, request.classifiers, 8192));
    std::vector<Lookahead> problems;
    for (const Classifier& one : request.classifiers)
      problems.push_back(lookahead(request, one).only(positions));
    if (search_ == Search::kAuto && will_race(problems, request.wanted, search_)) {
      request.state.notes(
          "the pool is large, so candidates race on samples of the targets and only the winners "
          "are scored in full; --search exhaustive is certain of the best row, and slower");
    }
    const bool quick = search_ == Search::kAuto && request.state.learned;
    const std::vector<double> found =
        lookahead_scores(problems, request.wanted, quick ? Search::kQuick : search_,
                         request.dispatcher, request.seed);
    return scatter_scores(found, positions, request);
  }

  [[nodiscard]] CandidateScores score_classes(
      const ScoreRequest& request, const MulticlassClassifier& classifier) const override {
    const Vector doubt = doubts(*classifier.pool, *request.candidates.rows, request.state.costs);
    const Rows positions =
        request.candidates.find(request.candidates, searched_rows(request, span_of(doubt), 1024));
    const bool samples = search_ == Search::kAuto || search_ == Search::kRace;
    const VarianceReduction problem(classifier, request.targets, request.state.costs, request.seed,
                                    samples ? VarianceReduction::kTargets : request.targets.size());
    return {scatter_scores(problem.scores(request.candidates.subset(positions), request.dispatcher),
                           positions, request),
            problem.risk()};
  }

  /// Unless the search is exhaustive, only the doubtful rows compete: a few hundred under a learned
  /// model. They race, and the winners are scored on a sample of the targets that is larger the
  /// fewer they are. Search::kAuto is exhaustive for a fixed model if there are few pairs of a
  /// candidate and a target, or if every score is wanted.
  [[nodiscard]] CandidateScores score_values(const ScoreRequest& request) const override {
    constexpr Index kFewPairs = 20'000'000;
    constexpr Index kWinners = 4;
    const ValueLookahead problem(request.state, request.pending);
    const RowSet& all = request.candidates;
    const bool exhaustive =
        search_ == Search::kExhaustive || search_ == Search::kReference ||
        (search_ == Search::kAuto && !request.state.learned &&
         (all.size() * problem.targets() <= kFewPairs || request.wanted == all.size()));
    Rows positions = consecutive(all.size());
    Rng rng(stream_seed(request.seed, "race"));
    if (!exhaustive) {
      const Index most = std::max<Index>(request.state.learned ? 256 : 8192, request.wanted);
      const Vector doubts = problem.doubts(*all.rows);
      if (doubtful_share_ < 1)
        positions =
            all.find(all, doubtful_rows(span_of(doubts), *all.rows, std::max(most, all.size() / 4),
                                        most, request.seed));
      const RowSet doubtful = all.subset(positions);
      Rows winners =
          race(Vector::Zero(doubtful.size()), std::max(kWinners, request.wanted), problem.targets(),
               [&](const Rows& running, Index sample) {
                 return problem
                     .scores(doubtful.subset(running), sample, rng.uniform(), request.dispatcher)
                     .gains;
               });
      for (Index& i : winners) i = positions[i];
      positions = std::move(winners);
    }
    const Index sample = exhaustive ? problem.targets()
                                    : std::clamp<Index>(1'000'000 / std::ssize(positions), 512,
                                                        request.state.learned ? 4096 : 65'536);
    const auto [gains, risk] =
        problem.scores(all.subset(positions), sample, rng.uniform(), request.dispatcher);
    return {scatter_scores({gains.begin(), gains.end()}, positions, request), risk};
  }

  [[nodiscard]] double present_risk(const ScoreRequest& request,
                                    const Classifier& classifier) const override {
    return lookahead(request, classifier).risk();
  }

 private:
  /// Returns the candidates to score: under a learned model, only the most doubtful ones. Where the
  /// targets are a separate table, the doubtful candidates may be far from them, so more are kept.
  /// `risks` is passed to doubtful_rows(), and `default_most` limits the number under
  /// Search::kAuto.
  template <class Risks>
  [[nodiscard]] Rows searched_rows(const ScoreRequest& request, const Risks& risks,
                                   Index default_most) const {
    const Rows& all = *request.candidates.rows;
    if (!request.state.learned || doubtful_share_ == 1) return all;
    const Index count =
        std::max({static_cast<Index>(doubtful_share_ * static_cast<double>(all.size())),
                  Index{request.state.targets ? 1024 : 50}, request.wanted});
    const Index most =
        search_ == Search::kAuto ? std::max(default_most, request.wanted) : std::ssize(all);
    return doubtful_rows(risks, all, count, most, request.seed);
  }

  [[nodiscard]] Lookahead lookahead(const ScoreRequest& request, const Classifier& one) const {
    return Lookahead::of(one, request.candidates, request.targets, criterion_);
  }

  Criterion criterion_;
  Search search_;
  double doubtful_share_;
};

}  // namespace

StrategyEntry expected_cost_strategy() {
  return {
      "expected-cost",
      "the least expected risk after one more label",
      make_from_settings<ExpectedCost>,
      {{"update", "joint", "how an imagined label is applied: joint, site or refit"},
       {"loss", "cost", "what the lookahead minimises: cost, brier or log"},
       {"search", "auto",
        "exhaustive, race, auto (race if the pool is large), or reference (the slow plain code)"},
       {"doubtful", "0.15",
        "the share of the rows, the most doubtful, that a learned model may pick"},
       {"local", "0", "ignore the targets and labels of less prior correlation with a candidate"}}};
}

}  // namespace prospect
