// Hyperparameters from the bought labels alone.
#pragma once

#include "gp/mixture.hpp"
#include "model/hyperprior.hpp"

namespace prospect {

/// Returns a mixture of the few candidates that the labels favour, weighted by hyperprior x EP
/// evidence. Maximising the evidence instead collapses to a flat model on few labels.
///
/// It keeps no state: the model is a function of the labels, however they came to be known.
Mixture weigh_candidates(const Hyperprior& hyperprior, const Labelled& data);

}  // namespace prospect
