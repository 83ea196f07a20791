#include "strategy/multiclass_choice.hpp"

#include "base/stop.hpp"
#include "lookahead/doubt.hpp"
#include "lookahead/variance_reduction.hpp"
#include "numerics/ranking.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

constexpr Index kShortlistSize = 384;
/// After this many picks the best of a shortlist are used up, and the caller draws up another.
constexpr Index kMostShortlistPicks = 128;

Index likeliest_class(const ClassMarginals& marginals, Index row) {
  Index value = 0;
  marginals.p.row(row).maxCoeff(&value);
  return value;
}

/// Returns the state's classifier with imagined answers to the pending rows added to its model. Its
/// marginals are not updated.
MulticlassClassifier with_pending(const ScoreRequest& request) {
  MulticlassClassifier classifier = request.state.multiclass.value();
  if (request.pending.empty()) return classifier;
  Examples imagined{(*request.state.pool)(request.pending, kAll), {}};
  for (const Index row : request.pending)
    imagined.classes.push_back(likeliest_class(*classifier.pool, row));
  classifier.model = share(classifier.model->given(imagined, request.dispatcher));
  return classifier;
}

/// The posterior of one mixture component on the shortlisted candidates.
struct ShortlistComponent {
  double noise_variance;
  PaddedMatrix<double> means;  ///< The latent means, with a row for each class.
  PaddedMatrix<double> among;  ///< The posterior covariance c between the candidates.
  /// The result of VarianceReduction::weighted_covariances(). It has no columns unless the strategy
  /// is a lookahead.
  PaddedMatrix<double> to_targets;

  [[nodiscard]] Vector variance() const { return among.view().diagonal().cwiseMax(0); }

  [[nodiscard]] Vector lookahead_scores() const {
    return to_targets.view().rowwise().squaredNorm().array() /
           (variance().array() + noise_variance);
  }

  /// Conditions on the centred one-hot label of candidate q: c loses c_q c_q^T / (v_q + noise).
  void tell(Index q, const Vector& label) {
    const Vector gain = among.view().row(q) / (among[q][q] + noise_variance);
    const Vector residual = label - means.view().col(q);
    means.view().noalias() += residual * gain.transpose();
    for (PaddedMatrix<double>* c : {&among, &to_targets}) {
      const Eigen::RowVectorXd line = c->view().row(q);
      c->view().noalias() -= gain * line;
    }
  }
};

/// Returns the doubtful candidates for a lookahead, and otherwise those that score best now.
Rows shortlisted(const Acquisition& strategy, const ScoreRequest& request) {
  const Rows& all = *request.candidates.rows;
  const MulticlassClassifier& real = request.state.multiclass.value();
  const Index size = std::min(kShortlistSize, std::ssize(all));
  if (strategy.traits().lowers_risk) {
    const Vector doubt = doubts(*real.pool, all, request.state.costs);
    return doubtful_rows(span_of(doubt), all, std::max(size, std::ssize(all) / 4), size,
                         request.seed);
  }
  return *request.candidates.subset(highest(strategy.score_classes(request, real).scores, size))
              .rows;
}

}  // namespace

std::vector<ScoredRow> best_under_multiclass(const Acquisition& strategy,
                                             const ScoreRequest& request) {
  const StrategyTraits& traits = strategy.traits();
  MulticlassClassifier classifier =
      traits.uses_model ? with_pending(request) : request.state.multiclass.value();
  if (traits.uses_model && !traits.lowers_risk && !request.pending.empty())
    classifier.pool = share(predict(classifier.model, request.state.pool, request.dispatcher));

  return best_of(strategy.score_classes(request, classifier), request);
}

std::vector<ScoredRow> batch_under_multiclass(const Acquisition& strategy,
                                              const ScoreRequest& request, bool distinct) {
  const FlushSubnormals flush;
  const MappedMatrix& pool = *request.state.pool;
  const Rows rows = shortlisted(strategy, request);
  const Index size = std::ssize(rows);
  const MulticlassClassifier classifier = with_pending(request);
  const MulticlassModel& model = *classifier.model;

  std::optional<VarianceReduction> lookahead;
  if (strategy.traits().lowers_risk)
    lookahead.emplace(classifier, request.targets, request.state.costs, request.seed);
  std::vector<ShortlistComponent> components;
  for (Index i = 0; i < model.components(); ++i) {
    const Regression& regression = model.regressions[i];
    const RegressionRows at(regression, pool, rows);
    components.push_back(
        {regression.noise_variance(), at.means, covariance_between(regression, at, at),
         lookahead ? lookahead->weighted_covariances(i, at) : PaddedMatrix<double>(size, 0)});
  }

  // A marginal strategy sees the shortlist as if it were the pool.
  const ScoreRequest on_shortlist =
      request.under(request.classifiers, {{}, share(consecutive(size))});
  std::optional<double> risk = lookahead ? std::optional(lookahead->risk()) : std::nullopt;
  Rows open = consecutive(size);
  std::vector<ScoredRow> picks;
  while (!open.empty() && std::ssize(picks) < std::min(request.wanted, kMostShortlistPicks)) {
    throw_if_stopped();
    Vector scores = Vector::Zero(size);
    ClassMarginals now(lookahead ? 0 : size, model.classes);
    for (Index i = 0; i < model.components(); ++i) {
      if (lookahead) {
        scores += components[i].lookahead_scores();
      } else {
        now.add(model.priors[i], components[i].means, components[i].variance());
      }
    }
    if (!lookahead)
      std::ranges::copy(strategy.score_classes(on_shortlist, {{}, share(now)}).scores,
                        scores.data());

    const Index q = open[rank(span_of(Vector(scores(open))), 1)[0]];
    if (risk) *risk -= scores[q];
    picks.push_back({rows[q], scores[q], risk});
    std::erase_if(open, [&](Index other) {
      return other == q || (distinct && pool.row(rows[other]) == pool.row(rows[q]));
    });
    const Index answer = likeliest_class(*classifier.pool, rows[q]);
    for (ShortlistComponent& one : components)
      one.tell(q, centred_one_hot({answer}, model.classes).row(0));
  }
  return picks;
}

}  // namespace prospect
