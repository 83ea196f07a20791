// The shared model of three or more classes. It regresses the centred one-hot labels with Gaussian
// noise, so all classes have one covariance and one factorisation. The probabilities are
//
//   p(x) = sum over the components of weight x softmax(sharpness x mu(x)).
//
// The covariance does not depend on the answers, so it is known exactly for any batch.
#pragma once

#include "gp/regression.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/model.hpp"

namespace prospect {

/// The hyperparameters of one component. The prior's likelihood has the regression's noise.
struct MulticlassPrior {
  double weight = 1;
  double sharpness = 1;  ///< The inverse temperature of the softmax.
  Prior prior;

  /// Returns the factor by which this component's variance of f enters the latent variance.
  [[nodiscard]] double variance_factor() const { return weight * sharpness * sharpness; }

  void fields(auto& archive) { archive(weight, sharpness, prior); }
};

/// The fitted model. It is a function of its priors and its examples, so a model that is rebuilt
/// from them has the same bits.
struct MulticlassModel {
  Index classes = 0;
  Examples examples;
  std::vector<MulticlassPrior> priors;
  std::vector<Regression> regressions;  ///< One regression for each prior.

  /// Fits each component, on all ranks. Past 2,048 examples the fit is sparse.
  static MulticlassModel of(std::vector<MulticlassPrior> priors, Examples examples, Index classes,
                            Dispatcher& dispatcher);

  /// Returns the model with further examples, and the same priors.
  [[nodiscard]] MulticlassModel given(const Examples& more, Dispatcher& dispatcher) const;

  [[nodiscard]] Index components() const { return std::ssize(priors); }

  void fields(auto& archive) { archive(classes, examples, priors, regressions); }
};

/// Returns a line for each label: 1 for its class and 0 for the others, less the mean of those.
Matrix centred_one_hot(const Rows& labels, Index classes);

/// The model's predictions, with a line for each row. The latent values are sharpness x f, and
/// their moments are averaged over the components.
struct ClassMarginals {
  Matrix p;         ///< The probabilities, with a column for each class.
  Matrix mean;      ///< The latent means, with a column for each class.
  Vector variance;  ///< The latent variance, which is the same for all classes.

  ClassMarginals() = default;
  ClassMarginals(Index rows, Index classes);

  /// Adds one component, whose means have a line for each class and a column for each row.
  void add(const MulticlassPrior& component, const PaddedMatrix<double>& means,
           const Vector& variances);

  void fields(auto& archive) { archive(p, mean, variance); }
};

/// Returns the marginals of every row of `table`, on all ranks, in O(n^2 + n (d + classes)) a row.
ClassMarginals predict(const Shared<MulticlassModel>& model, const SharedMatrix& table,
                       Dispatcher& dispatcher);

/// Returns the public form of the marginals.
Predictions predictions_of(const ClassMarginals& marginals, const CostMatrix& costs);

/// The model with its marginals at the pool and at the targets. In a PoolState it takes the place
/// of the Classifiers.
struct MulticlassClassifier {
  Shared<MulticlassModel> model;
  Shared<ClassMarginals> pool{};     ///< The marginals of the pool, or null until they are needed.
  Shared<ClassMarginals> targets{};  ///< The marginals of the targets' table, often the pool.
};

}  // namespace prospect
