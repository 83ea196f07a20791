// From gains to the best candidates.
#pragma once

#include "lookahead/problem.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

enum class Search {
  kExhaustive,  ///< The tuned path. It finds the reference's rows.
  kReference,   ///< The plain path, for checking.
};

/// The candidates' scores, in double precision. The best `wanted`, and any tied with them, are
/// certain to have theirs; one that is shown not to be among them may get -infinity instead.
/// `pool` holds the marginals of the candidates' whole table.
std::vector<double> lookahead_scores(const Lookahead& problem, const Marginals& pool, Index wanted,
                                     Search search, Dispatcher& dispatcher);

/// The weighted risk of the targets, given the marginals of their whole table.
double weighted_risk(const Criterion& criterion, const RowSet& targets, const Vector& weights,
                     const Marginals& table);

}  // namespace prospect
