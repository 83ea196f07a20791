// The score is the probability of the sought class. docs/finding.md says why.
#include "strategy/finder.hpp"

#include "numerics/normal.hpp"

namespace prospect {
namespace {

class Finder : public Acquisition {
 public:
  Finder() : Acquisition({.reads_values = true, .finds = true}) {}

  [[nodiscard]] std::vector<double> score(const ScoreRequest& request) const override {
    const Vector p =
        request.state.sought_probabilities(*request.candidates.rows, PoolState::Among::kPool);
    return {p.begin(), p.end()};
  }

  /// A pending answer lowers the surrogate's variance nearby, which moves p away from 1/2 there.
  [[nodiscard]] CandidateScores score_values(const ScoreRequest& request) const override {
    const Shared<ValueMarginals> pool = awaiting_marginals(request);
    return {score_each(request, [&](Index row) { return normal_cdf(pool->margin[row]); })};
  }
};

}  // namespace

std::unique_ptr<Acquisition> make_finder() { return std::make_unique<Finder>(); }

}  // namespace prospect
