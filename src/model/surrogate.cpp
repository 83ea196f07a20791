#include "model/surrogate.hpp"

#include "base/limits.hpp"
#include "model/fit_policy.hpp"
#include "model/row_set.hpp"
#include "numerics/normal.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

struct SurrogateJob {
  static constexpr std::string_view kName = "fitting the numbers";
  std::vector<SurrogatePrior> priors;
  Examples examples;

  void fields(auto& archive) { archive(priors, examples); }

  [[nodiscard]] MixedRegression run(Index i) const {
    const FlushSubnormals flush;
    return regress_mixed(priors[i].prior, examples.against_rest(1),
                         examples.values.unaryExpr(priors[i].warp),
                         ep_options_for(examples.size()).inducing);
  }
};

/// Returns the margin of a mixture, given each component's. The mean of p is taken in the tail,
/// which keeps its digits. Where even that underflows, the least sure component decides.
double mixed_margin(const auto& margins, const std::vector<SurrogatePrior>& priors) {
  Index nearest = 0;
  const double least = margins.cwiseAbs().minCoeff(&nearest);
  if (margins.size() == 1 || (least > 30 && margins.minCoeff() * margins.maxCoeff() > 0))
    return margins[nearest];
  const double side = margins[0] < 0 ? -1 : 1;
  double tail = 0;
  for (Index i = 0; i < margins.size(); ++i)
    tail += priors[i].weight * normal_cdf(-side * margins[i]);
  return -side * normal_quantile(tail);
}

struct ValuePredictJob {
  static constexpr std::string_view kName = "predicting the numbers";
  static constexpr Index kRowsEach = 2 * RowSet::kPanel;
  Shared<Surrogate> model;
  SharedMatrix table;

  void fields(auto& archive) { archive(model, table); }

  [[nodiscard]] ValueMarginals run(Index task) const {
    const FlushSubnormals flush;
    const Index size = std::min(kRowsEach, table->rows() - task * kRowsEach);
    const Rows rows = consecutive(size, task * kRowsEach);
    Matrix margins(size, model->components());
    Matrix values(size, model->components());
    ValueMarginals part{Vector(size), Vector::Zero(size), Vector::Zero(size)};
    for (Index i = 0; i < model->components(); ++i) {
      const SurrogatePrior& one = model->priors[i];
      const RegressionRows at(model->regressions[i], *table, rows);
      const Vector sd = model->variances(i, at).cwiseSqrt();
      for (Index x = 0; x < size; ++x) {
        const double mean = at.means[0][x];
        const double width = one.warp.width > 0
                                 ? (one.warp.undo(mean + sd[x]) - one.warp.undo(mean - sd[x])) / 2
                                 : one.warp.unit * sd[x];
        margins(x, i) = (mean - one.prior.event.threshold) / sd[x];
        values(x, i) = one.warp.undo(mean);
        part.value[x] += one.weight * values(x, i);
        part.variance[x] += one.weight * width * width;
      }
    }
    for (Index i = 0; i < model->components(); ++i)
      part.variance += model->priors[i].weight * (values.col(i) - part.value).cwiseAbs2();
    for (Index x = 0; x < size; ++x) part.margin[x] = mixed_margin(margins.row(x), model->priors);
    return part;
  }
};

}  // namespace

Surrogate Surrogate::of(std::vector<SurrogatePrior> priors, Examples examples,
                        Dispatcher& dispatcher) {
  std::vector<MixedRegression> regressions =
      dispatcher.map(SurrogateJob{priors, examples}, std::ssize(priors));
  return {std::move(examples), std::move(priors), std::move(regressions)};
}

Surrogate Surrogate::with_pending(const Matrix& rows) const {
  const FlushSubnormals flush;
  Surrogate later{examples.followed_by({rows, Rows(rows.rows(), -1)}), priors, {}};
  for (const MixedRegression& one : regressions)
    later.regressions.push_back(prospect::with_pending(one, later.examples.inputs));
  return later;
}

Vector ValueMarginals::probabilities(Index row) const {
  return Vector{{normal_cdf(-margin[row]), normal_cdf(margin[row])}};
}

ValueMarginals predict(const Shared<Surrogate>& model, const SharedMatrix& table,
                       Dispatcher& dispatcher) {
  const Index rows = table->rows();
  require_memory(static_cast<double>(3 * rows) * sizeof(double), "predicting every row");
  ValueMarginals all{Vector(rows), Vector(rows), Vector(rows)};
  dispatcher.each(ValuePredictJob{model, table}, divide_up(rows, ValuePredictJob::kRowsEach),
                  [&](Index task, const ValueMarginals& part) {
                    for (const auto figure : {&ValueMarginals::margin, &ValueMarginals::value,
                                              &ValueMarginals::variance})
                      (all.*figure).segment(task * ValuePredictJob::kRowsEach, part.value.size()) =
                          part.*figure;
                  });
  return all;
}

Predictions predictions_of(const ValueMarginals& marginals, const CostMatrix& costs) {
  Predictions all;
  all.latent_mean = all.value = {marginals.value.begin(), marginals.value.end()};
  all.latent_variance = {marginals.variance.begin(), marginals.variance.end()};
  for (Index row = 0; row < marginals.value.size(); ++row) {
    const Vector p = marginals.probabilities(row);
    all.probabilities.insert(all.probabilities.end(), p.begin(), p.end());
    all.decisions.push_back(costs.decide(p));
    all.value_sd.push_back(std::sqrt(marginals.variance[row]));
  }
  return all;
}

}  // namespace prospect
