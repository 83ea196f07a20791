// The model of numeric answers: a few regressions, each of the answer under a warp of its own.
// A target is positive if f reaches the threshold t, so a component gives it the probability
//
//   p = Phi((mu - t) / sqrt(v)).
#pragma once

#include "gp/mixed_regression.hpp"
#include "model/warp.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/model.hpp"

namespace prospect {

/// The hyperparameters of one component. The prior is of the warped answer, and so are the noise of
/// its likelihood and the threshold of its event.
struct SurrogatePrior {
  double weight = 1;
  Prior prior;
  Warp warp{};
  /// The root mean square of the leave-one-out errors, in units of their own standard deviations.
  double misfit = 1;

  void fields(auto& archive) { archive(weight, prior, warp, misfit); }
};

/// The fitted model. It is a function of its priors and its examples, so a model that is rebuilt
/// from them has the same bits.
struct Surrogate {
  Examples examples;
  std::vector<SurrogatePrior> priors;
  std::vector<MixedRegression> regressions;  ///< One regression for each prior.

  /// Fits each component, on all ranks. Past 2,048 examples the fit is sparse, unless some of them
  /// tell only their class.
  static Surrogate of(std::vector<SurrogatePrior> priors, Examples examples,
                      Dispatcher& dispatcher);

  /// Returns the model as if each of these rows had been answered with its predicted mean. The
  /// result is only for prediction, and takes O(n^3).
  [[nodiscard]] Surrogate with_pending(const Matrix& rows) const;

  [[nodiscard]] Index components() const { return std::ssize(priors); }

  /// Returns the variances of f under one component, kept clear of 0.
  [[nodiscard]] Vector variances(Index component, const RegressionRows& at) const {
    return at.variance.cwiseMax(1e-13 * priors[component].prior.covariance.signal_variance);
  }

  void fields(auto& archive) { archive(examples, priors, regressions); }
};

/// The surrogate's predictions, with one entry for each row.
struct ValueMarginals {
  /// The a with Phi(a) = p. For a single component it is (mu - t) / sqrt(v).
  Vector margin;
  /// The predicted answer and its variance, in the answer's units. Under a warp, a component's
  /// value is its median, and its standard deviation is half the width of its central 68%.
  Vector value;
  Vector variance;

  /// Returns the probabilities of the two classes at a row.
  [[nodiscard]] Vector probabilities(Index row) const;

  void fields(auto& archive) { archive(margin, value, variance); }
};

/// Returns the marginals of every row of `table`, on all ranks, in O(n^2 + n d) a row.
ValueMarginals predict(const Shared<Surrogate>& model, const SharedMatrix& table,
                       Dispatcher& dispatcher);

/// Returns the public form of the marginals.
Predictions predictions_of(const ValueMarginals& marginals, const CostMatrix& costs);

/// The surrogate with its marginals at the pool and at the targets. In a PoolState it takes the
/// place of the Classifiers.
struct SurrogateClassifier {
  Shared<Surrogate> model;
  Shared<ValueMarginals> pool{};     ///< The marginals of the pool, or null until they are needed.
  Shared<ValueMarginals> targets{};  ///< The marginals of the targets' table, often the pool.
};

}  // namespace prospect
