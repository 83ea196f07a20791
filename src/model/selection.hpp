// Chooses a classifier's hyperparameters from its labels, by weighing the hyperprior's candidates.
#pragma once

#include "gp/mixture.hpp"
#include "model/fit_policy.hpp"
#include "model/hyperprior.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns a mixture of the few candidates that the labels favour, weighted by hyperprior x EP
/// evidence. Maximising the evidence instead collapses to a flat model on few labels. It is a
/// function of the labels, however they came to be known.
Mixture weigh_candidates(const Hyperprior& hyperprior, const Labelled& data,
                         Dispatcher& dispatcher = Dispatcher::in_place());

/// Returns the mixture for `data`, given the one for its first rows. The work depends on the count:
///
/// - If reaches_rung() holds, with a class rare under 20 labels, the candidates are weighed afresh.
/// - Otherwise the components are kept and reweighted by their evidence. EP runs again, from the
///   old sites, once the labels have grown by a 32nd.
/// - Until then each label is taken in by with_site(), in O(n^2).
Mixture update_mixture(const Hyperprior& hyperprior, const Mixture& earlier, const Labelled& data,
                       Dispatcher& dispatcher);

}  // namespace prospect
