// Query by committee: functions drawn from the posterior vote on each row, and the score is the
// fraction that is outvoted. Ties are common, so a random amount of less than one vote breaks them.
#include <algorithm>

#include "base/option_values.hpp"
#include "gp/sampler.hpp"
#include "numerics/exponential.hpp"
#include "numerics/normal.hpp"
#include "numerics/product.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Committee : public PerClassifier {
 public:
  explicit Committee(Index size) : size_(size) {}

  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& classifier) const override {
    const Mixture& model = *classifier.mixture;
    const MappedMatrix& pool = *request.candidates.table;
    const Rows& candidates = *request.candidates.rows;
    // A member votes "positive" where Phi(f) reaches the costs' threshold.
    const double threshold = std::clamp(classifier.costs.threshold(), 1e-15, 1 - 1e-15);
    const double least = normal_quantile(threshold);

    Rng rng(request.seed);
    std::vector<Index> members(model.size());
    for (Index member = 0; member < size_; ++member) {
      std::size_t i = 0;
      for (double u = rng.uniform(); i + 1 < model.size() && u > model[i].weight; ++i) {
        u -= model[i].weight;
      }
      ++members[i];
    }
    std::vector<double> votes(candidates.size());
    for (std::size_t i = 0; i < model.size(); ++i) {
      if (members[i] == 0) continue;
      const PaddedMatrix<double> f =
          sample_functions(model[i].posterior, pool, candidates, members[i], rng);
      for (Index member = 0; member < f.rows(); ++member) {
        for (Index q = 0; q < f.cols(); ++q) votes[q] += f[member][q] >= least ? 1 : 0;
      }
    }
    const auto size = static_cast<double>(size_);
    for (double& vote : votes) vote = (std::min(vote, size - vote) + 0.01 * rng.uniform()) / size;
    return votes;
  }

  /// The same normal draws serve every row, as a row's votes depend on its marginals alone.
  [[nodiscard]] CandidateScores score_classes(
      const ScoreRequest& request, const MulticlassClassifier& classifier) const override {
    const CostMatrix& costs = request.state.costs;
    const ClassMarginals& pool = *classifier.pool;
    Rng rng(request.seed);
    PaddedMatrix<double> draws(costs.classes(), size_);
    for (const Index value : classes_by_first_label(request.state.labels, costs.classes()))
      std::generate_n(draws[value], size_, [&] { return rng.normal(); });
    return {score_each(request, [&](Index row) {
      const PaddedMatrix<double> p =
          softmax_columns(to_padded((std::sqrt(pool.variance[row]) * draws.view()).colwise() +
                                    pool.mean.row(row).transpose()));
      const PaddedMatrix<double> expected = transposed_product(p, to_padded(costs.values));
      Vector votes = Vector::Zero(costs.classes());
      for (Index member = 0; member < size_; ++member)
        ++votes[std::min_element(expected[member], expected[member] + votes.size()) -
                expected[member]];
      return 1 - (votes.maxCoeff() - 0.01 * rng.uniform()) / static_cast<double>(size_);
    })};
  }

 private:
  Index size_;
};

}  // namespace

StrategyEntry qbc_strategy() {
  return {"qbc",
          "the most even vote among functions drawn from the posterior",
          [](const Settings& settings) {
            return std::make_unique<Committee>(
                whole_number("committee", settings.at("committee"), 2, 10'000));
          },
          {{"committee", "100", "how many functions vote in qbc"}}};
}

}  // namespace prospect
