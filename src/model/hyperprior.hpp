// What is believed of the hyperparameters before any label: a weighted list of priors.
#pragma once

#include <vector>

#include "gp/prior.hpp"
#include "model/views.hpp"

namespace prospect {

/// The version of the default model, which checkpoints record. Raise it whenever the default model
/// would choose other priors.
constexpr Index kDefaultModelVersion = 2;

/// The names that options and checkpoints use, in the order of Multiclass.
constexpr std::array<std::string_view, 3> kMulticlassNames = {"auto", "shared", "one-vs-rest"};

inline std::string name_of(Multiclass model) {
  return std::string(kMulticlassNames.at(static_cast<std::size_t>(model)));
}

/// The priors that the labels choose among. There is only one if the options fix the model.
struct Hyperprior {
  struct Candidate {
    Prior prior;
    double log_weight = 0;

    void fields(auto& archive) { archive(prior, log_weight); }
  };

  std::vector<Candidate> candidates{};
  /// Whether the labels may give each feature a length of its own: see feature_weights.hpp.
  bool weighs_features = false;
  /// Whether each candidate stands for one on every subset of the features: see relevance.hpp.
  bool subsets = false;
  /// Whether the candidates are for the shared model of many classes: see multiclass.hpp.
  bool multiclass = false;

  /// Returns whether the options left nothing to learn.
  [[nodiscard]] bool fixed() const {
    return candidates.size() == 1 && !weighs_features && !multiclass;
  }

  /// Gives a view that was read from a file the maps of the first candidate of the same kind.
  /// Returns false if there is no such candidate.
  bool complete(FeatureView& view) const;

  void fields(auto& archive) { archive(candidates, weighs_features, subsets, multiclass); }
};

/// Returns a hyperprior that keeps the values which the options give, and spreads its candidates
/// over the rest. It looks at the pool's scaled features only, never at labels. Throws InputError
/// if the kernel or `relevance` does not suit the pool.
Hyperprior make_hyperprior(const ModelOptions& options, const MatrixView& pool,
                           const ProblemTraits& traits = {});

/// Returns the kernel that the options name. For kAuto it is Tanimoto if the pool has 128 or more
/// features, all 0 or 1, and neither lengths nor relevance are asked for; otherwise it is the
/// squared exponential. Throws InputError if Tanimoto is named for features that are not bits.
Kernel settle_kernel(const ModelOptions& options, const MatrixView& pool);

}  // namespace prospect
