#include "lookahead/predict.hpp"

#include "lookahead/problem.hpp"

namespace prospect {
namespace {

struct PredictJob {
  static constexpr std::string_view kName = "predicting";

  Shared<Mixture> model;
  Shared<Matrix> table;

  void fields(auto& archive) { archive(model, table); }

  [[nodiscard]] Marginals run(Index panel) const {
    const Index first = panel * RowSet::kPanel;
    return marginals(*model, *table,
                     consecutive(std::min(RowSet::kPanel, table->rows() - first), first));
  }
};

}  // namespace

Marginals predict(Shared<Mixture> model, const Shared<Matrix>& table, Dispatcher& dispatcher) {
  Marginals all(std::ssize(*model), table->rows());
  dispatcher.each(
      PredictJob{std::move(model), table}, divide_up(table->rows(), RowSet::kPanel),
      [&](Index panel, const Marginals& part) { all.place(panel * RowSet::kPanel, part); });
  return all;
}

}  // namespace prospect
