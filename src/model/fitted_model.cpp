#include "model/fitted_model.hpp"

#include <fmt/format.h>

#include "model/features.hpp"
#include "model/relevance.hpp"
#include "parallel/execution.hpp"

namespace prospect {
namespace {

const Covariance& first_covariance(const FittedModel& model) {
  return *model.covariances()[0].second;
}

}  // namespace

std::int64_t Model::classes() const { return fitted_->costs.classes(); }

std::int64_t Model::columns() const { return fitted_->scaling->offset.size(); }

std::vector<std::pair<double, const Covariance*>> FittedModel::covariances() const {
  std::vector<std::pair<double, const Covariance*>> all;
  if (multiclass) {
    for (const MulticlassPrior& one : multiclass->priors)
      all.emplace_back(one.weight, &one.prior.covariance);
  }
  if (surrogate) {
    for (const SurrogatePrior& one : surrogate->priors)
      all.emplace_back(one.weight, &one.prior.covariance);
  }
  for (const Shared<Mixture>& mixture : mixtures) {
    for (const auto& [weight, posterior] : *mixture)
      all.emplace_back(weight / static_cast<double>(mixtures.size()), &posterior.prior.covariance);
  }
  return all;
}

Examples FittedModel::examples() const {
  if (multiclass) return multiclass->examples;
  if (surrogate) return surrogate->examples;
  const Matrix& inputs = mixtures[0]->front().posterior.data.inputs;
  Examples all{inputs, Rows(inputs.rows())};
  for (const Classifier& one : classifiers_of(mixtures, costs)) {
    for (Index i = 0; i < all.size(); ++i) {
      if (one.mixture->front().posterior.data.signs[i] > 0) all.classes[i] = one.positive;
    }
  }
  return all;
}

Predictions FittedModel::predict(const SharedMatrix& rows, Dispatcher& dispatcher) const {
  if (multiclass) return predictions_of(prospect::predict(multiclass, rows, dispatcher), costs);
  if (surrogate) return predictions_of(prospect::predict(surrogate, rows, dispatcher), costs);
  Classifiers classifiers = classifiers_of(mixtures, costs);
  for (Classifier& one : classifiers) {
    if (first_covariance(*this).of_pairs) one.mixture = share(of_items(*one.mixture));
    one.pool = share(prospect::predict(one.mixture, rows, dispatcher));
  }
  return predictions_of(classifiers, costs);
}

Predictions Model::predict(Features rows) const {
  Execution execution(fitted_->runtime);
  Dispatcher& dispatcher = execution.dispatcher();
  const Scaling& scaling = *fitted_->scaling;
  checked(rows, "the table to predict", columns());
  if (first_covariance(*fitted_).kernel() == Kernel::kTanimoto) require_bits(rows, scaling);
  return fitted_->predict(scaled(std::move(rows), scaling, dispatcher), dispatcher);
}

Model Model::given(std::span<const double> row, std::int64_t label) const {
  const Execution execution(fitted_->runtime);
  if (first_covariance(*fitted_).of_pairs)
    throw InputError("a model of pairs takes no label of one row; tell a copy of the Learner");
  fitted_->costs.require_class(label);
  const Matrix point =
      fitted_->scaling->apply(checked({row, std::ssize(row)}, "the row", columns()));
  FittedModel next = *fitted_;
  if (next.multiclass)
    next.multiclass = share(next.multiclass->given({point, {label}}, Dispatcher::in_place()));
  if (const Shared<Surrogate>& before = fitted_->surrogate) {
    next.surrogate = share(Surrogate::of(
        before->priors, before->examples.followed_by({point, {label}, Vector{{std::nan("")}}}),
        Dispatcher::in_place()));
  }
  next.mixtures.clear();
  for (const Classifier& one : classifiers_of(fitted_->mixtures, fitted_->costs)) {
    next.mixtures.push_back(
        share(refit_with(*one.mixture, point, 0, one.positive == label ? 1 : -1)));
  }
  return Model(share(std::move(next)));
}

std::vector<double> Model::relevance() const {
  Vector shares = Vector::Constant(first_covariance(*fitted_).view.features(),
                                   fitted_->mixtures.empty() ? 1 : 0);
  for (const Shared<Mixture>& mixture : fitted_->mixtures)
    shares = shares.cwiseMax(prospect::relevance(*mixture));
  return {shares.begin(), shares.end()};
}

}  // namespace prospect
