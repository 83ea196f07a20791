// Regression of one output, of which some rows tell only whether it reaches the threshold of the
// prior's event. EP gives each of those a Gaussian site, which is a noisy value like the others.
#pragma once

#include "gp/regression.hpp"

namespace prospect {

/// A regression in which each sign has been replaced by its site.
struct MixedRegression : Regression {
  Vector values;       ///< The observations, with each site's mean where only a sign was known.
  Vector extra_noise;  ///< The variance of each site, and 0 at the other rows.
  double log_evidence = 0;  ///< It lacks the constant -log(2 pi) / 2 of each value.

  void fields(auto& archive) {
    Regression::fields(archive);
    archive(values, extra_noise, log_evidence);
  }
};

/// Returns the posterior in O(n^3). `values` is NaN at the rows of which only the sign is known. If
/// there are no such rows and `inducing` is positive, the posterior is sparse, and its evidence is
/// not computed.
MixedRegression regress_mixed(Prior prior, const Labelled& data, Vector values, Index inducing = 0);

/// Returns the posterior once the later rows of `inputs` have been observed too, each at its mean.
/// Its covariance is the one that any other values would give.
MixedRegression with_pending(const MixedRegression& earlier, const Matrix& inputs);

/// The derivatives of the log evidence.
struct RegressionGradient {
  Vector log_length_scale;
  double log_scale = 0;  ///< With respect to the logarithm of a factor on the whole covariance.
  double noise_variance = 0;
  Vector values;
};

/// Returns the gradient of an exact posterior's evidence, in O(n^3 + n^2 d). At EP's fixed point it
/// is that of the sites, taken as data (Rasmussen and Williams 2006, equations 5.9 and 5.27).
RegressionGradient evidence_gradient(const MixedRegression& fit);

}  // namespace prospect
