#pragma once

#include "density/lookahead.hpp"
#include "density/posterior.hpp"

namespace prospect::density {

/// One step: the lookahead at a posterior, and the search for the best query.
class Step {
 public:
  explicit Step(const Posterior& posterior);

  [[nodiscard]] const Lookahead& lookahead() const { return *lookahead_; }

  /// In the order given.
  std::vector<Suggestion> assess(const std::vector<Query>& queries, Dispatcher& dispatcher) const;

  /// The best `count` of these, best first; of equals, the earlier. If there are none, then of the
  /// model's own list, or of all that the optimiser tries.
  std::vector<Suggestion> best(std::vector<Query> queries, Index count,
                               Dispatcher& dispatcher) const;

  void fields(auto& archive) { archive(setup_, cloud_, seed_); }

  Step() = default;

  /// On a worker, after the fields have come.
  void prepare();

 private:
  std::vector<Suggestion> optimise(Dispatcher& dispatcher) const;

  Setup setup_;
  Shared<Cloud> cloud_;
  std::uint64_t seed_ = 0;
  Shared<Lookahead> lookahead_;
};

}  // namespace prospect::density
