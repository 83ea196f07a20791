// Feature selection, by a mixture whose components each use a subset of the features. Every size of
// subset is as likely as any other, and a feature that is left out has an infinite length.
#pragma once

#include "gp/mixture.hpp"
#include "model/hyperprior.hpp"

namespace prospect {

/// Returns the hyperprior over subsets of the pool's features. A signal variance of 0 in `given`
/// means that the user left it open. Throws InputError if there are more than 200 features.
Hyperprior subset_hyperprior(Prior given, const MatrixView& pool);

/// Returns up to 32 priors on the subsets that the labels favour, found by a best-first search that
/// adds or drops one feature at a time. It takes about 12 d rough fits.
std::vector<Hyperprior::Candidate> likely_subsets(const Hyperprior& hyperprior,
                                                  const Labelled& data);

/// Returns, for each feature, the total weight of the components that use it.
Vector relevance(const Mixture& model);

}  // namespace prospect
