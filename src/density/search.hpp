#pragma once

#include "density/lookahead.hpp"
#include "density/posterior.hpp"

namespace prospect::density {

/// One step: the lookahead at a posterior, and the search for the best query.
class QuerySearch {
 public:
  explicit QuerySearch(const Posterior& posterior);

  [[nodiscard]] const Lookahead& lookahead() const { return *lookahead_; }

  /// Returns a suggestion for each query, in the order given. All ranks share the work.
  std::vector<Suggestion> assess(const std::vector<Query>& queries, Dispatcher& dispatcher) const;

  /// Returns the best `count` of the queries, best first, with ties going to the earlier. If
  /// `queries` is empty, they are the model's own candidates, or all that the optimiser tries.
  /// Throws std::runtime_error if the model gives NaN.
  std::vector<Suggestion> best(std::vector<Query> queries, Index count,
                               Dispatcher& dispatcher) const;

  /// These two let a QuerySearch travel to the workers as part of a job.
  QuerySearch() = default;
  void fields(auto& archive) { archive(setup_, cloud_, seed_); }

  /// Builds the lookahead, which is not sent. A worker calls it once the fields have arrived.
  void prepare();

 private:
  /// Searches the model's continuous family of queries. Returns the queries of a coarse scan, the
  /// best few of them after refinement, and the passive query.
  std::vector<Suggestion> optimise(Dispatcher& dispatcher) const;

  Setup setup_;
  Shared<Cloud> cloud_;
  std::uint64_t seed_ = 0;
  Shared<Lookahead> lookahead_;
};

}  // namespace prospect::density
