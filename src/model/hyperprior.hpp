// What is believed of the hyperparameters before any label: a weighted list of priors.
#pragma once

#include <vector>

#include "gp/prior.hpp"

namespace prospect {

/// Checkpoints record this. Raise it whenever the default model would choose other priors.
constexpr Index kDefaultModelVersion = 2;

struct Hyperprior {
  struct Candidate {
    Prior prior;
    double log_weight = 0;

    void fields(auto& archive) { archive(prior, log_weight); }
  };

  std::vector<Candidate> candidates;
  /// How far each feature's log length may stray from the shared one; 0 keeps them equal.
  double length_spread = 0;
  /// Whether each candidate stands for one on every subset of the features: see relevance.hpp.
  bool subsets = false;

  /// Returns whether the options left nothing to learn.
  [[nodiscard]] bool fixed() const { return candidates.size() == 1 && length_spread == 0; }

  void fields(auto& archive) { archive(candidates, length_spread, subsets); }
};

/// Returns a hyperprior that keeps the values which the options give, and spreads its candidates
/// over the rest. It looks at the pool's scaled features only, never at labels. Throws InputError
/// if the kernel or `relevance` does not suit the pool.
Hyperprior make_hyperprior(const ModelOptions& options, const MatrixView& pool);

/// Returns the kernel that the options name. For kAuto it is Tanimoto if the pool has 128 or more
/// features, all 0 or 1, and neither lengths nor relevance are asked for; otherwise it is the
/// squared exponential. Throws InputError if Tanimoto is named for features that are not bits.
Kernel settle_kernel(const ModelOptions& options, const MatrixView& pool);

/// Returns the median distance between two different points of the pool, from a fixed sample of
/// pairs if it is large. It is 1 if all rows are equal.
double median_distance(const MatrixView& pool);

}  // namespace prospect
