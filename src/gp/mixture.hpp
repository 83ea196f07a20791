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

/// Return the columns that hold a component's mean and variance of f in a matrix of moments. Such a
/// matrix has a line for each row of a table.
constexpr Index mean_of(Index component) { return 2 * component; }
constexpr Index variance_of(Index component) { return 2 * component + 1; }

/// A mixture's predictions for some rows, with one entry for each row.
struct Marginals {
  Vector p;      ///< P(positive): the weighted mean of the event's probability Phi(z).
  Vector not_p;  ///< 1 - p, with its own digits where p is near 1.
  Vector mean;   ///< The mean of f under the whole mixture.
  Vector variance;
  SharedMatrix moments;  ///< Each component's own moments: see mean_of() and variance_of().

  /// Returns the distribution of f at a row under one component.
  [[nodiscard]] Gaussian under(Index component, Index row) const {
    return {(*moments)(row, mean_of(component)), (*moments)(row, variance_of(component))};
  }

  void fields(auto& archive) { archive(p, not_p, mean, variance, moments); }
};

/// Returns the mixture's marginals, given a matrix of the moments under each component.
Marginals combine(const Mixture& model, Matrix moments);

/// The moments of a whole table from when the model had only the first `labels` rows of its basis.
/// If with_site() has added all of the later rows, marginals() need only update these variances.
/// `moments` is null if there are none to start from.
struct EarlierMoments {
  Index labels = 0;
  SharedMatrix moments{};

  void fields(auto& archive) { archive(labels, moments); }
};

/// Returns the marginals of some rows of `table`, on this thread. It is meant for a few hundred
/// rows, which stay in cache; model/predict.hpp does whole tables.
Marginals marginals(const Mixture& model, const MatrixView& table, std::span<const Index> rows,
                    const EarlierMoments& earlier = {});

/// Returns a model of pairs as one of their items, whose latent function is the utility. It is only
/// for prediction, and can take in no more labels.
Mixture of_items(Mixture model);

/// Turns weights that hold logarithms, up to a constant, into weights that sum to 1.
void weights_from_logs(Mixture& model);

/// Returns the model once `row` of `table` has the label `sign`. Each component gets one update of
/// the new site, and is reweighted by the probability that it gave to that label.
Mixture with_site(Mixture model, const MatrixView& table, Index row, double sign);

/// Returns what with_site() does, with each component then refitted by EP to convergence. The
/// weights stay those of with_site(). A sparse component is not refitted, as one label in thousands
/// hardly moves the other sites.
Mixture refit_with(const Mixture& model, const MatrixView& table, Index row, double sign);

}  // namespace prospect
