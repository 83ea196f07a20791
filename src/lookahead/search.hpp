// Finds the candidates of highest score, while computing as few exact gains as it can.
#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// How the best candidates are found.
enum class Search {
  kAuto,  ///< A race if an exhaustive search would be slow, and otherwise that search.
  /// The search of a learned model, whose own error far exceeds a race's. It races much sooner, and
  /// whenever bounds leave many candidates. With very many targets, even the final scores come from
  /// a sample.
  kQuick,
  kExhaustive,  ///< The tuned path. It finds the reference's rows.
  kRace,        ///< Only the winners of a race are scored.
  kReference,   ///< The plain path, for checking.
};

/// Returns whether the search will race. It never does if most scores are wanted. This follows from
/// the problem alone, never from a clock or the ranks.
bool will_race(const std::vector<Lookahead>& problems, Index wanted, Search search);

/// Returns the candidates' scores in double precision, averaged over problems that differ only in
/// their model and costs. The best `wanted` candidates, and any tied with them, get their scores. A
/// candidate that is shown not to be among them, or that loses a race, gets -infinity instead.
std::vector<double> lookahead_scores(const std::vector<Lookahead>& problems, Index wanted,
                                     Search search, Dispatcher& dispatcher, std::uint64_t seed = 0);

}  // namespace prospect
