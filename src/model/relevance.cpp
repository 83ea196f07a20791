#include "model/relevance.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <set>

#include "base/limits.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

/// A best-first search over the subsets of the features, by log prior + log evidence.
class SubsetSearch {
 public:
  /// A state is the number of one of the hyperprior's candidates, and the features that it uses.
  using State = std::pair<std::size_t, std::vector<bool>>;

  SubsetSearch(const Hyperprior& hyperprior, const Labelled& data)
      : hyperprior_(hyperprior), data_(data) {}

  /// Fits and records a state, unless it is empty or was visited before. EP begins at `start`.
  void visit(const State& state, const Sites& start = {}) {
    const auto& [candidate, used] = state;
    const auto size = static_cast<double>(std::ranges::count(used, true));
    if (size == 0 || !visited_.insert(state).second) return;
    Prior prior = hyperprior_.candidates[candidate].prior;
    // Distances grow as sqrt(size), so the lengths do too.
    for (Index i = 0; i < prior.covariance.view.features(); ++i)
      prior.covariance.view.length_scale[i] *= used[i] ? std::sqrt(size) : HUGE_VAL;
    // The prior of a subset is 1 / (d choose size), up to a constant.
    const double log_prior = boost::math::lgamma(size + 1) +
                             boost::math::lgamma(static_cast<double>(used.size()) - size + 1);
    const Posterior posterior = fit(prior, data_, start, kRoughEp);
    log_weights_.push_back(log_prior + posterior.log_evidence);
    seen_.push_back({state, {std::move(prior), log_prior}, posterior.sites});
  }

  /// Visits the neighbours of the heaviest state that has not been expanded yet.
  void expand() {
    const Rows order = rank(log_weights_, std::ssize(seen_));
    const auto next = std::ranges::find_if(order, [&](Index i) { return !seen_[i].expanded; });
    if (next == order.end()) return;
    seen_[*next].expanded = true;
    const Seen from = seen_[*next];
    for (std::size_t candidate = 0; candidate < hyperprior_.candidates.size(); ++candidate)
      visit({candidate, from.state.second}, from.sites);
    for (std::size_t i = 0; i < from.state.second.size(); ++i) {
      State neighbour = from.state;
      neighbour.second[i].flip();
      visit(neighbour, from.sites);
    }
  }

  [[nodiscard]] std::vector<Hyperprior::Candidate> heaviest(Index count) const {
    std::vector<Hyperprior::Candidate> all;
    for (const Index i : rank(log_weights_, count)) all.push_back(seen_[i].candidate);
    return all;
  }

 private:
  struct Seen {
    State state;
    Hyperprior::Candidate candidate;
    Sites sites;
    bool expanded = false;
  };

  const Hyperprior& hyperprior_;
  const Labelled& data_;
  std::set<State> visited_;
  std::vector<Seen> seen_;
  std::vector<double> log_weights_;
};

}  // namespace

Hyperprior subset_hyperprior(Prior given, const MatrixView& pool) {
  constexpr Limit kSubsetLimit{200, "features", "leave some out, or use --pca"};
  kSubsetLimit.check(pool.cols(), "for --relevance or --about hyperparameters, the table");
  if (given.covariance.signal_variance == 0) given.covariance.signal_variance = 10;
  Hyperprior all{.subsets = true};
  for (const double length : {0.6, 1.5}) {  // These are in standard deviations of the feature.
    for (Index i = 0; i < pool.cols(); ++i) {
      const double sd = std::sqrt((pool.col(i).array() - pool.col(i).mean()).square().mean());
      given.covariance.view.length_scale[i] = length * (sd > 0 ? sd : 1);
    }
    all.candidates.push_back({given});
  }
  return all;
}

std::vector<Hyperprior::Candidate> likely_subsets(const Hyperprior& hyperprior,
                                                  const Labelled& data) {
  constexpr int kExpansions = 10;
  constexpr Index kKept = 32;
  const Index features = hyperprior.candidates[0].prior.covariance.view.features();
  SubsetSearch search(hyperprior, data);
  for (std::size_t candidate = 0; candidate < hyperprior.candidates.size(); ++candidate) {
    search.visit({candidate, std::vector(features, true)});
    for (Index i = 0; i < features; ++i) {
      std::vector alone(features, false);
      alone[i] = true;
      search.visit({candidate, alone});
    }
  }
  for (int i = 0; i < kExpansions; ++i) search.expand();
  return search.heaviest(kKept);
}

Vector relevance(const Mixture& model) {
  Vector shares = Vector::Zero(model[0].posterior.prior.covariance.view.features());
  for (const auto& [weight, posterior] : model)
    shares.array() +=
        weight * posterior.prior.covariance.view.length_scale.array().isFinite().cast<double>();
  return shares.cwiseMin(1);
}

}  // namespace prospect
