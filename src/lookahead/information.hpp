// The information in a label, in bits (Houlsby, Huszar, Ghahramani and Lengyel 2011). It is
// h(p) - sum w_i H_i, where H_i is what is left of the label's entropy under component i once the
// thing asked about is known.
#pragma once

#include "gp/likelihood.hpp"

namespace prospect {

/// The thing asked about: the latent function f, or which component of the mixture is right.
enum class About {
  /// H = E[h(Phi(f))] ~ C / sqrt(v + C^2) exp(-mu^2 / (2 (v + C^2))), C^2 = pi ln(2) s^2 / 2,
  /// for a probit of noise variance s^2.
  kFunction,
  kHyperparameters,  ///< H = h(p_i).
};

/// A function of f's marginal, and its derivatives.
struct Sloped {
  double value = 0;
  double by_mean = 0;
  double by_variance = 0;
};

/// Returns the event's probability, Phi(z).
Sloped probability(const Event& event, Gaussian f);

/// Returns dh / dp in bits, given p and 1 - p. It is finite even at 0 and 1.
double entropy_slope(double p, double not_p);

/// Returns H for a label that is positive if `answer` happens, where f has this marginal.
Sloped entropy_left(About about, const Event& answer, Gaussian f);

}  // namespace prospect
