// Learning from comparisons. "a beats b" is the positive label of the pair (a, b), which to the
// model is a row like any other: see gp/prior.hpp. f is then the items' utility.
#pragma once

#include "space/pair_search.hpp"
#include "table/inputs.hpp"

namespace prospect {

/// A learner of pairs of the inputs' rows, with no labels yet. Its targets are random pairs.
Learner pair_learner(const Inputs& items, Dispatcher& dispatcher, const Notes& notes);

/// The features of the first item and then of the second, a line for each pair.
Matrix pair_rows(const MappedMatrix& items, const std::vector<Pair>& pairs);

Pair pair_of(const Judgement& judgement);
Examples examples_of(const MappedMatrix& items, const std::vector<Judgement>& judgements);

struct PairSuggestion {
  Pair pair;
  Suggestion suggestion;  ///< Its p is that the first item wins.
};

struct PairsSoFar {
  std::vector<Pair> judged{};  ///< They are chosen again only once there is no other.
  std::vector<Pair> waiting{};
  std::vector<Pair> set_aside{};
};

/// A batch. The strategy chooses among all pairs if they are few; else among those of the best BALD
/// score, and some random ones.
std::vector<PairSuggestion> choose_pairs(const Inputs& items, const Strategy& strategy,
                                         Learner learner, const PairsSoFar& so_far,
                                         Dispatcher& dispatcher);

struct Standing {
  Index row;
  double utility;   ///< The posterior mean.
  double sd;        ///< Of the utility less the items' mean, which no comparison can show.
  Index best_rank;  ///< From 1. The rank is within these with a probability of 90%.
  Index worst_rank;
};

/// Best first. The last three figures are from draws of the utilities.
std::vector<Standing> standings(const Inputs& items, const Learner& learner);

/// Spearman's; equal values share their mean rank.
double rank_correlation(const Vector& a, const Vector& b);

}  // namespace prospect
