// Hyperparameters from the bought labels alone.
#pragma once

#include "gp/mixture.hpp"
#include "model/hyperprior.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns the most components that a learned mixture keeps, unless it ranges over subsets of the
/// features. A query's cost is proportional to their number, but few labels rule little out.
constexpr Index most_components(Index labels) { return labels <= 20 ? 8 : 4; }

/// Returns how a learned model runs EP on so many labels: in sequence, in parallel, or sparsely.
EpOptions ep_options_for(Index labels);

/// Throws InputError if the examples are over the limit, or if so many classifiers of them would
/// not fit in memory. `fixed` says that each is a single exact process.
void require_room_to_fit(const Examples& examples, bool fixed, Index classifiers);

/// Returns a mixture of the few candidates that the labels favour, weighted by hyperprior x EP
/// evidence. Maximising the evidence instead collapses to a flat model on few labels. It is a
/// function of the labels, however they came to be known.
Mixture weigh_candidates(const Hyperprior& hyperprior, const Labelled& data,
                         Dispatcher& dispatcher = Dispatcher::in_place());

/// Returns whether the candidates are to be weighed afresh, now that there are more labels than the
/// first `known`. Every count up to 20 is a rung of this ladder, and then they are 30% apart. So is
/// each new label of a class that has fewer than `rare`. `classes` has any one number for each.
bool reaches_rung(const Vector& classes, Index known, Index rare);

/// Returns the mixture for `data`, given the one for its first rows. The work is on a ladder:
///
/// - When the labels reach a rung, the candidates are weighed afresh. A class is rare under 20.
/// - Otherwise the components are kept and reweighted by their evidence. EP runs again, from the
///   old sites, once the labels have grown by a 32nd.
/// - Until then each label is taken in by with_site(), in O(n^2).
Mixture update_mixture(const Hyperprior& hyperprior, const Mixture& earlier, const Labelled& data,
                       Dispatcher& dispatcher);

}  // namespace prospect
