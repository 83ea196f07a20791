// Shorthands for the tests of query densities.
#pragma once

#include "density/search.hpp"
#include "support/files.hpp"

namespace prospect::test {

/// Returns the posterior of the model that the options describe, after these records.
inline density::Posterior after(const density::Options& options,
                                const std::vector<density::Record>& records = {}) {
  density::Posterior posterior(density::Setup::of(options));
  for (const density::Record& record : records) posterior.observe(record, Dispatcher::in_place());
  return posterior;
}

inline density::Suggestion best_query(const density::Posterior& posterior,
                                      const std::vector<density::Query>& among = {}) {
  return density::QuerySearch(posterior).best(among, 1, Dispatcher::in_place())[0];
}

inline double risk_of(const density::QuerySearch& step, const density::Query& query) {
  return step.lookahead().assess(query).risk;
}

}  // namespace prospect::test
