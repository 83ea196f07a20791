// The interface of prospect's own strategies. A strategy is an acquisition function: it gives each
// candidate a score. To add one, write a file in this folder that derives from Acquisition or from
// PerClassifier, and list it in registry.hpp and registry.cpp.
#pragma once

#include <optional>

#include "lookahead/criterion.hpp"
#include "lookahead/information.hpp"
#include "model/pool_state.hpp"

namespace prospect {

/// The input to a strategy, for one pick of a batch.
struct ScoreRequest {
  const PoolState& state;  ///< It holds only real labels, and no imagined ones.
  /// The state's classifiers or, while answers are pending, those classifiers after each of several
  /// imagined sets of answers. A candidate's score is the mean over all of them.
  const Classifiers& classifiers;
  RowSet candidates;
  RowSet targets;       ///< The rows whose risk counts.
  const Rows& pending;  ///< The state's pending rows, and then the earlier picks of this batch.
  Index wanted;         ///< Only this many of the best scores are used; the rest may be -infinity.
  std::uint64_t seed;   ///< A strategy's only source of randomness, so that runs are reproducible.
  Dispatcher& dispatcher;

  /// Returns a copy of the request with other classifiers and candidates. `others` must outlive it.
  [[nodiscard]] ScoreRequest under(const Classifiers& others, RowSet rows) const {
    return {state, others, std::move(rows), targets, pending, wanted, seed, dispatcher};
  }
};

/// A chosen row, with its score.
struct ScoredRow {
  Index row = 0;
  double score = 0;
  /// The risk that is expected to remain, if the strategy lowers one.
  std::optional<double> risk{};
};

/// A score for each candidate, under a model that needs no imagined histories.
struct CandidateScores {
  std::vector<double> scores;
  std::optional<double> risk{};  ///< The risk before the query, if the strategy lowers one.
};

/// Returns the `request.wanted` candidates with the highest scores, best first.
std::vector<ScoredRow> best_of(const CandidateScores& found, const ScoreRequest& request);

/// A score that is a smooth function of a row's features, and depends on no other candidate.
struct SmoothObjective {
  std::optional<About> about{};  ///< If this is set, the score is information about it.
  Loss loss = Loss::kCost;       ///< Otherwise it is the fall in this loss.

  /// Returns a factor of at most 1 for any absolute tolerance on the score, so that tiny costs
  /// change no pick.
  [[nodiscard]] double scale(const CostMatrix& costs) const {
    return !about && loss == Loss::kCost ? std::min(costs.values.maxCoeff(), 1.0) : 1;
  }
};

/// Returns a decision value for each row of `table`, given the labels and the costs. The decision
/// is "positive" from 0 up.
using DecisionValues =
    std::function<Vector(const Labelled&, const Costs&, const MatrixView& table)>;

/// What the rest of the program may rely on in a strategy.
struct StrategyTraits {
  /// Whether the score depends on the Gaussian process. If not, no answers are imagined, and a
  /// batch is simply the best scores.
  bool uses_model = true;
  /// Whether the score is a fall in risk. If so, present_risk() is defined, and a learned model
  /// first looks for a second class: see cold_start.hpp.
  bool lowers_risk = false;
  /// If this is set, points can be improved by gradient ascent, and a stream's rows can be scored
  /// together.
  std::optional<SmoothObjective> smooth{};
  /// If this is set, a study judges the strategy by this classifier instead of the Gaussian
  /// process.
  DecisionValues own_classifier{};
  /// Whether score() reads only the classifiers' costs, weights, priors and marginals. If so, a
  /// batch can be chosen on a shortlist: see shortlist.hpp.
  bool marginal = false;
  /// If this is set, the score is the lookahead of this criterion, which allows a shortlist too.
  std::optional<Criterion> pairwise{};
  /// Whether the score is defined only for binary classifiers, and not for the shared multiclass
  /// model.
  bool needs_two_classes = false;
  /// Whether the strategy supports score_values(), so that the model can learn from numeric
  /// answers.
  bool reads_values = false;
  /// Whether the score is the probability of the sought class under the state's own model. An
  /// imagined label would leave that the same on average, so none is imagined.
  bool finds = false;

  [[nodiscard]] bool asks_about_hyperparameters() const {
    return smooth && smooth->about == About::kHyperparameters;
  }
};

/// A strategy, as the engine sees it. It holds only its settings, and may be called from several
/// threads at once.
class Acquisition {
 public:
  explicit Acquisition(StrategyTraits traits = {}) : traits_(std::move(traits)) {}
  Acquisition(const Acquisition&) = delete;
  Acquisition& operator=(const Acquisition&) = delete;
  virtual ~Acquisition() = default;

  [[nodiscard]] const StrategyTraits& traits() const { return traits_; }

  /// Returns a score for each candidate. The highest is chosen, and ties go to the lowest row.
  [[nodiscard]] virtual std::vector<double> score(const ScoreRequest& request) const = 0;

  /// Scores the candidates under the shared multiclass model, in which case the request has no
  /// classifiers. The model includes imagined answers to the pending rows, and so do the marginals
  /// unless the strategy lowers a risk. The default is the sum of score() over each class against
  /// the rest, seen as a probit classifier that has marginals only.
  [[nodiscard]] virtual CandidateScores score_classes(const ScoreRequest& request,
                                                      const MulticlassClassifier& classifier) const;

  /// Scores the candidates under the state's surrogate, in which case the request has no
  /// classifiers. The default is score() under an empty classifier, which suits a strategy that
  /// uses no model.
  [[nodiscard]] virtual CandidateScores score_values(const ScoreRequest& request) const;

  /// Returns the risk that one of the request's classifiers has before the query.
  [[nodiscard]] virtual double present_risk(const ScoreRequest& /*request*/,
                                            const Classifier& /*classifier*/) const {
    return 0;
  }

 private:
  StrategyTraits traits_;
};

/// A strategy that scores under one classifier at a time, and leaves the mean to this class.
class PerClassifier : public Acquisition {
 public:
  using Acquisition::Acquisition;

  /// Throws std::runtime_error if score_under() does not give a number for each candidate.
  [[nodiscard]] std::vector<double> score(const ScoreRequest& request) const final;

 protected:
  /// Returns a score for each of the request's candidates, under one of its classifiers.
  [[nodiscard]] virtual std::vector<double> score_under(const ScoreRequest& request,
                                                        const Classifier& classifier) const = 0;
};

/// Returns the pool's marginals under the state's surrogate, supposing that each pending row gets
/// the answer that the surrogate predicts.
Shared<ValueMarginals> awaiting_marginals(const ScoreRequest& request);

/// Returns score(row) for each candidate.
template <class Score>
std::vector<double> score_each(const ScoreRequest& request, Score score) {
  std::vector<double> scores;
  scores.reserve(request.candidates.size());
  for (const Index row : *request.candidates.rows) scores.push_back(score(row));
  return scores;
}

}  // namespace prospect
