#include "model/multiclass.hpp"

#include "base/limits.hpp"
#include "gp/sparse.hpp"
#include "model/fit_policy.hpp"
#include "model/row_set.hpp"
#include "numerics/exponential.hpp"
#include "numerics/product.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

struct RegressionJob {
  static constexpr std::string_view kName = "fitting the classes";
  std::vector<MulticlassPrior> priors;
  Matrix inputs;
  Matrix values;
  Rows basis;

  void fields(auto& archive) { archive(priors, inputs, values, basis); }

  [[nodiscard]] Regression run(Index i) const {
    const FlushSubnormals flush;
    Regression regression = regress(priors[i].prior, inputs, values, basis);
    regression.prior = {};  // The master has it, and its maps may be large.
    return regression;
  }
};

struct ClassPredictJob {
  static constexpr std::string_view kName = "predicting the classes";
  Shared<MulticlassModel> model;
  SharedMatrix table;

  void fields(auto& archive) { archive(model, table); }

  [[nodiscard]] ClassMarginals run(Index task) const {
    const FlushSubnormals flush;
    const Index first = task * RowSet::kPanel;
    const Rows rows = consecutive(std::min(RowSet::kPanel, table->rows() - first), first);
    ClassMarginals part(std::ssize(rows), model->classes);
    for (Index i = 0; i < model->components(); ++i) {
      const RegressionRows at(model->regressions[i], *table, rows);
      part.add(model->priors[i], at.means, at.variance);
    }
    return part;
  }
};

}  // namespace

Matrix centred_one_hot(const Rows& labels, Index classes) {
  Matrix values = Matrix::Constant(std::ssize(labels), classes, -1 / static_cast<double>(classes));
  for (Index row = 0; row < values.rows(); ++row) values(row, labels[row]) += 1;
  return values;
}

MulticlassModel MulticlassModel::of(std::vector<MulticlassPrior> priors, Examples examples,
                                    Index classes, Dispatcher& dispatcher) {
  const Index inducing = ep_options_for(examples.size()).inducing;
  RegressionJob job{priors, examples.inputs, centred_one_hot(examples.classes, classes),
                    inducing > 0 ? inducing_rows(examples.class_numbers(), inducing)
                                 : consecutive(examples.size())};
  std::vector<Regression> regressions = dispatcher.map(std::move(job), std::ssize(priors));
  for (std::size_t i = 0; i < priors.size(); ++i) regressions[i].prior = priors[i].prior;
  return {classes, std::move(examples), std::move(priors), std::move(regressions)};
}

MulticlassModel MulticlassModel::given(const Examples& more, Dispatcher& dispatcher) const {
  return of(priors, examples.followed_by(more), classes, dispatcher);
}

ClassMarginals::ClassMarginals(Index rows, Index classes)
    : p(Matrix::Zero(rows, classes)), mean(p), variance(Vector::Zero(rows)) {}

void ClassMarginals::add(const MulticlassPrior& component, const PaddedMatrix<double>& means,
                         const Vector& variances) {
  PaddedMatrix<double> odds = to_padded(component.sharpness * means.view());
  mean += component.weight * odds.view().transpose();
  variance += component.variance_factor() * variances;
  p += component.weight * softmax_columns(std::move(odds)).view().transpose();
}

ClassMarginals predict(const Shared<MulticlassModel>& model, const SharedMatrix& table,
                       Dispatcher& dispatcher) {
  require_memory(static_cast<double>(table->rows() * (2 * model->classes + 1)) * sizeof(double),
                 "predicting every row");
  ClassMarginals all(table->rows(), model->classes);
  dispatcher.each(ClassPredictJob{model, table}, divide_up(table->rows(), RowSet::kPanel),
                  [&](Index task, const ClassMarginals& part) {
                    const Index first = task * RowSet::kPanel;
                    all.p.middleRows(first, part.p.rows()) = part.p;
                    all.mean.middleRows(first, part.p.rows()) = part.mean;
                    all.variance.segment(first, part.p.rows()) = part.variance;
                  });
  return all;
}

Predictions predictions_of(const ClassMarginals& marginals, const CostMatrix& costs) {
  const std::span<const double> p = span_of(marginals.p);
  Predictions all{costs.classes(), {p.begin(), p.end()}};
  for (Index row = 0; row < marginals.p.rows(); ++row) {
    all.decisions.push_back(costs.decide(marginals.p.row(row)));
    all.latent_mean.push_back(marginals.mean(row, all.decisions.back()));
    all.latent_variance.push_back(marginals.variance[row]);
  }
  return all;
}

}  // namespace prospect
