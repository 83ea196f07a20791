// A model is a weighted list of posteriors over the same labels; most often a list of one.
#pragma once

#include <span>
#include <vector>

#include "gp/posterior.hpp"

namespace prospect {

struct Component {
  double weight = 1;  ///< The weights of a mixture sum to 1.
  Posterior posterior;

  void fields(auto& archive) { archive(weight, posterior); }
};

using Mixture = std::vector<Component>;

/// What a model says of each of some rows.
struct Marginals {
  Vector p;      ///< P(positive): the weighted mean of Phi(z), z = mu / sqrt(1 + v).
  Vector not_p;  ///< 1 - p, with its own digits where p is near 1.
  Vector mean;   ///< Of f under the mixture.
  Vector variance;
  Matrix means;  ///< Of f under each component, a row each.
  Matrix variances;

  Marginals() = default;
  Marginals(Index components, Index rows);

  /// Copies `part` to the columns from `first` on.
  void place(Index first, const Marginals& part);

  void fields(auto& archive) { archive(p, not_p, mean, variance, means, variances); }
};

/// From the moments under each component.
Marginals combine(const Mixture& model, Matrix means, Matrix variances);

/// For a few hundred rows of `table`.
Marginals marginals(const Mixture& model, const Matrix& table, std::span<const Index> rows);

/// Turns weights that hold logarithms, up to a constant, into weights that sum to 1.
void weights_from_logs(Mixture& model);

/// The model once `row` of `table` has the label `sign`. Each component gets one update of the new
/// site and then EP's sweeps, and is reweighted by the probability that it gave to that label.
Mixture refit_with(const Mixture& model, const Matrix& table, Index row, double sign,
                   const EpOptions& options = {});

}  // namespace prospect
