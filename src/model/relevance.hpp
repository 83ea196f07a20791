// Which features matter: a mixture whose components each use a subset of them. Every size of subset
// is as likely as any other, and a feature that is left out has an infinite length.
#pragma once

#include "gp/mixture.hpp"
#include "model/hyperprior.hpp"

namespace prospect {

/// `given` has the signal variance 0 if that is open. Throws InputError at too many features.
Hyperprior subset_hyperprior(Prior given, const MatrixView& pool);

/// The subsets that the labels favour, by a best-first search that adds or drops one feature at a
/// time. About 12 d rough fits.
std::vector<Hyperprior::Candidate> likely_subsets(const Hyperprior& hyperprior,
                                                  const Labelled& data);

/// For each feature, the weight of the components that use it.
Vector relevance(const Mixture& model);

}  // namespace prospect
