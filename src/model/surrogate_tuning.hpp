// The most probable hyperparameters of one form of the surrogate: a kernel, a kind of warp, and
// answers that are exact or noisy.
#pragma once

#include "model/surrogate.hpp"

namespace prospect {

/// What is believed of a numeric answer before any is seen.
struct SurrogateHyperprior {
  Kernel kernel = Kernel::kAuto;
  Vector length_scale;  ///< The lengths that were given, or else the likeliest ones.
  bool open_lengths = true;
  /// The next four are set if the user gave them, and are in the answer's units.
  std::optional<double> signal_variance;
  std::optional<double> noise_variance;
  std::optional<double> mean;
  std::optional<double> threshold;
  double sign = 1;    ///< +1 if the high answers are the positive ones, and -1 if the low ones are.
  bool warps = true;  ///< Whether forms with a nonlinear warp may be tried.

  /// Returns the hyperprior that keeps what the options give. It reads at most 5,000 of the scaled
  /// rows.
  static SurrogateHyperprior of(const Options& options, const Numbers& numbers,
                                const MatrixView& rows);

  /// Returns whether the options left nothing to learn.
  [[nodiscard]] bool fixed() const { return !open_lengths && signal_variance && noise_variance; }

  void fields(auto& archive) {
    archive(kernel, length_scale, open_lengths, signal_variance, noise_variance, mean, threshold,
            sign, warps);
  }
};

/// The discrete choices of one component. Its continuous hyperparameters are then tuned.
struct SurrogateForm {
  /// Which tails of the answers the warp compresses, as a logarithm does.
  enum class Tails { kNone, kHigh, kLow, kBoth };

  Kernel kernel = Kernel::kSquaredExponential;
  Tails tails = Tails::kNone;
  bool noisy = false;
  double log_weight = 0;  ///< The logarithm of its prior weight.
};

/// Returns the form at its most probable lengths, variances and warp. Its weight is left as the
/// logarithm of prior x evidence. It takes some tens of fits, of O(n^3) each.
SurrogatePrior tune_surrogate(const SurrogateHyperprior& hyperprior, const SurrogateForm& form,
                              const Examples& examples);

/// Returns the rows of the examples that have a value.
Rows measured_rows(const Examples& examples);

}  // namespace prospect
