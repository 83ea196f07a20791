// The parametric posteriors, Options::Posterior::kGaussian and kMixture.
#pragma once

#include "density/cloud.hpp"

namespace prospect::density {

/// Fits a mixture of Gaussians to the cloud by weighted EM, in the model's unconstrained
/// coordinates, and draws new particles from it. One component matches the moments. The cost does
/// not grow with the records, but what the fit misses is lost for good. Throws InputError if no new
/// particle lies within the prior's support.
Cloud refit(const Setup& setup, const Cloud& cloud, Index components, std::uint64_t seed);

}  // namespace prospect::density
