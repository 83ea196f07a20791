// From gains to the best candidates.
#pragma once

#include "lookahead/problem.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

enum class Search {
  kExhaustive,  ///< The tuned path. It finds the reference's rows.
  kReference,   ///< The plain path, for checking.
};

/// A lookahead, with the marginals of its candidates' whole table.
struct Outlook {
  Lookahead problem;
  Shared<Marginals> pool;
};

/// The candidates' scores in double precision, averaged over outlooks that differ only in their
/// model. The best `wanted`, and any tied with them, are certain to have theirs; one that is shown
/// not to be among them may get -infinity instead.
std::vector<double> lookahead_scores(const std::vector<Outlook>& outlooks, Index wanted,
                                     Search search, Dispatcher& dispatcher);

/// The weighted risk of the targets, given the marginals of their whole table.
double weighted_risk(const Criterion& criterion, const RowSet& targets, const Vector& weights,
                     const Marginals& table);

}  // namespace prospect
