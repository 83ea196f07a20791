#include "lookahead/local.hpp"

#include "lookahead/pair_sums.hpp"
#include "lookahead/refit.hpp"
#include "model/predict.hpp"

namespace prospect {
namespace {

struct LocalJob {
  static constexpr std::string_view kName = "scoring (local)";

  Lookahead problem;
  Covariance nearness{};  ///< The prior correlation that decides which rows are near.
  Vector centre{};
  Points<double> labels{};
  Points<double> targets{};

  void fields(auto& archive) { archive(problem); }
  [[nodiscard]] Index pairs() const { return problem.pairs(); }

  void prepare() {
    const Posterior& heaviest =
        std::ranges::max_element(*problem.model, {}, &Component::weight)->posterior;
    nearness = heaviest.prior.covariance;
    nearness.signal_variance = 1;
    nearness.offset_variance = 0;
    nearness.shape = shape_of(nearness.kernel());  // This drops any linear term.
    centre = heaviest.centre;
    labels = to_points(nearness, centre, heaviest.data.inputs, consecutive(heaviest.data.size()));
    targets = to_points(nearness, centre, *problem.targets.table, *problem.targets.rows);
  }

  [[nodiscard]] Rows near(const Points<double>& candidate, const Points<double>& others) const {
    const PaddedMatrix<double> correlations = covariance_tile(nearness, candidate, others);
    Rows positions;
    for (Index x = 0; x < others.size(); ++x) {
      if (correlations[0][x] >= problem.criterion.locality) positions.push_back(x);
    }
    return positions;
  }

  /// Returns the mixture refitted to only the labels at these positions, with the same weights.
  [[nodiscard]] Mixture model_of(const Rows& kept) const {
    Mixture model;
    for (const auto& [weight, whole] : *problem.model) {
      model.push_back({weight, fit(whole.prior, whole.data.subset(kept),
                                   {whole.sites.tau(kept), whole.sites.nu(kept)})});
    }
    return model;
  }

  [[nodiscard]] double run(Index q) const {
    const std::span<const Index> row(&(*problem.candidates.rows)[q], 1);
    const Points<double> candidate = to_points(nearness, centre, *problem.candidates.table, row);
    const Rows counted =
        without(near(candidate, targets), problem.targets.find(problem.candidates, row));
    if (counted.empty()) return 0;

    const SharedMatrix asked = freeze((*problem.candidates.table)(row, kAll));
    const SharedMatrix around =
        freeze((*problem.targets.table)(*problem.targets.subset(counted).rows, kAll));
    Dispatcher& here = Dispatcher::in_place();
    const Shared<Mixture> model = share(model_of(near(candidate, labels)));
    const auto whole = [&](const SharedMatrix& table) {
      return RowSet::all_of(table).under(share(predict(model, table, here)));
    };
    Lookahead local{model, whole(asked), whole(around), problem.criterion};
    local.weights = share(Vector(Vector::NullaryExpr(
        std::ssize(counted), [&](Index x) { return problem.weight(counted[x]); })));
    return (local.criterion.update == Update::kRefit ? refit_gains : pair_gains)(local, here)[0];
  }
};

}  // namespace

Vector local_gains(const Lookahead& problem, Dispatcher& dispatcher) {
  const auto gains = dispatcher.map(LocalJob{problem}, problem.candidates.size());
  return Eigen::Map<const Vector>(gains.data(), std::ssize(gains));
}

}  // namespace prospect
