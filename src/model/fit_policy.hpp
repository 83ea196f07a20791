// The rules that the classifiers, the shared model of many classes and the surrogate have in
// common: how a fit scales with the number of labels, when hyperparameters are chosen again, and
// which components are kept.
#pragma once

#include <cmath>

#include "gp/posterior.hpp"
#include "numerics/ranking.hpp"

namespace prospect {

/// Returns the most components that a learned mixture keeps, unless it ranges over subsets of the
/// features. A query's cost is proportional to their number, but few labels rule little out.
constexpr Index most_components(Index labels) { return labels <= 20 ? 8 : 4; }

/// Returns how a learned model runs EP on this many labels: in sequence, in parallel, or sparsely.
EpOptions ep_options_for(Index labels);

/// Throws InputError if the examples are over the label limit, or if `classifiers` models of them
/// would not fit in memory. `fixed` says that each is a single exact process.
void require_room_to_fit(const Examples& examples, bool fixed, Index classifiers);

/// Returns whether the labels after the first `known` reach a rung, that is, a point at which the
/// hyperparameters are chosen again. Every count of labels up to 20 is a rung, and later rungs are
/// 30% apart. A new label is also a rung if its class had fewer than `rare` labels. `classes` holds
/// each label's class, coded by any numbers.
bool reaches_rung(const Vector& classes, Index known, Index rare);

/// Returns `count` positions among `labels` labels, in random order, on which to compare
/// hyperparameters when all would cost too much. The draw depends on the two counts alone.
Rows comparison_rows(Index labels, Index count);

/// Returns up to `most` of the priors, best first, with weights in proportion to
/// exp(tempering x score) that sum to 1. A prior with under `least` times the weight of the best is
/// dropped.
template <class WeightedPrior>
std::vector<WeightedPrior> keep_heaviest(std::vector<WeightedPrior> all,
                                         std::span<const double> scores, Index most, double least,
                                         double tempering = 1) {
  const Rows order = rank(scores, std::min(most, std::ssize(scores)));
  std::vector<WeightedPrior> kept;
  double total = 0;
  for (const Index i : order) {
    // The best score may be infinite, and its difference from itself is then NaN.
    all[i].weight = i == order[0] ? 1 : std::exp(tempering * (scores[i] - scores[order[0]]));
    if (all[i].weight >= least) total += kept.emplace_back(all[i]).weight;
  }
  for (WeightedPrior& one : kept) one.weight /= total;
  return kept;
}

}  // namespace prospect
