// The implementation of the public Model. fit_record.hpp has the form in which it is stored.
#pragma once

#include "model/classifier.hpp"
#include "model/fit_record.hpp"
#include "model/multiclass.hpp"
#include "model/scaling.hpp"
#include "model/surrogate.hpp"
#include "prospect/runtime.hpp"

namespace prospect {

/// All that a Model needs to predict. Exactly one of `mixtures` (one for each classifier),
/// `multiclass` (the shared model of many classes) and `surrogate` (for numeric answers) is set.
struct FittedModel {
  Shared<Scaling> scaling;
  CostMatrix costs;
  Mixtures mixtures;
  Runtime runtime{};
  bool learned = false;  ///< Whether the hyperparameters come from the labels.
  Shared<MulticlassModel> multiclass{};
  Shared<Surrogate> surrogate{};

  /// Returns each component's weight and covariance. The weights sum to 1 over all classifiers.
  [[nodiscard]] std::vector<std::pair<double, const Covariance*>> covariances() const;

  /// Returns the scaled rows that the model was fitted to, with their classes and any values.
  [[nodiscard]] Examples examples() const;

  /// Predicts rows that are scaled already.
  [[nodiscard]] Predictions predict(const SharedMatrix& rows, Dispatcher& dispatcher) const;
};

}  // namespace prospect
