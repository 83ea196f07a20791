// SIMPLE (Tong and Koller; Schohn and Cohn; both 2000): the row nearest an SVM's boundary. The
// score is minus the size of its decision value.
#include "strategy/registry.hpp"
#include "strategy/svm.hpp"

namespace prospect {
namespace {

class SvmMargin : public SvmStrategy {
 public:
  using SvmStrategy::SvmStrategy;

 private:
  [[nodiscard]] std::vector<double> score_with(const SvmProblem& problem,
                                               const ScoreRequest& request) const override {
    const RowSet& candidates = request.candidates;
    const Vector scores = -evaluate(problem, *candidates.table, *candidates.rows).cwiseAbs();
    return {scores.begin(), scores.end()};
  }
};

}  // namespace

StrategyEntry svm_margin_strategy() {
  return {"svm-margin", "the row nearest the boundary of an RBF support vector machine",
          make_from_settings<SvmMargin>, SvmStrategy::parameters()};
}

}  // namespace prospect
