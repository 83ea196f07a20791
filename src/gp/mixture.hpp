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

/// The columns of a matrix of moments, which has a line for each row.
constexpr Index mean_of(Index component) { return 2 * component; }
constexpr Index variance_of(Index component) { return 2 * component + 1; }

/// What a model says of each of some rows.
struct Marginals {
  Vector p;      ///< P(positive): the weighted mean of the event's probability Phi(z).
  Vector not_p;  ///< 1 - p, with its own digits where p is near 1.
  Vector mean;   ///< Of f under the mixture.
  Vector variance;
  SharedMatrix moments;  ///< Of f under each component: see mean_of() and variance_of().

  [[nodiscard]] Gaussian under(Index component, Index row) const {
    return {(*moments)(row, mean_of(component)), (*moments)(row, variance_of(component))};
  }

  void fields(auto& archive) { archive(p, not_p, mean, variance, moments); }
};

/// From the moments under each component.
Marginals combine(const Mixture& model, Matrix moments);

/// The moments of a whole table at the time when the model had only its first `labels` sites, and
/// with_site() has added the rest. Null if there was no such time.
struct Earlier {
  Index labels = 0;
  SharedMatrix moments{};

  void fields(auto& archive) { archive(labels, moments); }
};

/// For a few hundred rows of `table`.
Marginals marginals(const Mixture& model, const MatrixView& table, std::span<const Index> rows,
                    const Earlier& earlier = {});

/// Returns a model of pairs as one of their items, whose latent function is the utility. It is only
/// for prediction, and can take in no more labels.
Mixture of_items(Mixture model);

/// Turns weights that hold logarithms, up to a constant, into weights that sum to 1.
void weights_from_logs(Mixture& model);

/// The model once `row` of `table` has the label `sign`. Each component gets one update of the new
/// site, and is reweighted by the probability that it gave to that label.
Mixture with_site(const Mixture& model, const MatrixView& table, Index row, double sign);

/// The same, and then EP's sweeps.
Mixture refit_with(const Mixture& model, const MatrixView& table, Index row, double sign);

}  // namespace prospect
