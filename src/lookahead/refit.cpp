#include "lookahead/refit.hpp"

namespace prospect {
namespace {

struct RefitJob {
  static constexpr std::string_view kName = "scoring (refit)";

  Lookahead problem;
  Vector present{};  ///< Each target's risk.

  void fields(auto& archive) { archive(problem); }
  [[nodiscard]] Index pairs() const { return problem.pairs(); }

  void prepare() { present = risks(*problem.model); }

  [[nodiscard]] Vector risks(const Mixture& model) const {
    const RowSet& targets = problem.targets;
    Vector risks(targets.size());
    for (Index panel = 0; panel < targets.panels(); ++panel) {
      const Marginals at = marginals(model, *targets.table, targets.panel(panel));
      for (Index x = 0; x < at.p.size(); ++x) {
        risks[panel * RowSet::kPanel + x] = problem.criterion.risk(at.p[x], at.not_p[x]);
      }
    }
    return risks;
  }

  [[nodiscard]] double run(Index q) const {
    const Slab& pool = *problem.candidates.table;
    const Index row = (*problem.candidates.rows)[q];
    const Marginals at = marginals(*problem.model, pool, {&row, 1});
    const Vector gains = at.p[0] * (present - risks(refit_with(*problem.model, pool, row, 1))) +
                         at.not_p[0] * (present - risks(refit_with(*problem.model, pool, row, -1)));
    return problem.total(q, gains);
  }
};

}  // namespace

Vector refit_gains(const Lookahead& problem, Dispatcher& dispatcher) {
  const auto gains = dispatcher.map(RefitJob{problem}, problem.candidates.size());
  return Eigen::Map<const Vector>(gains.data(), std::ssize(gains));
}

}  // namespace prospect
