// SELF-CONF (Roy and McCallum 2001) on an SVM: retrain with each label of the candidate, and take
// the expected entropy of the other targets' predictions, p = 1 / (1 + exp(-decision value)). The
// score is minus its mean, in bits.
#include <numbers>

#include "strategy/registry.hpp"
#include "strategy/svm.hpp"

namespace prospect {
namespace {

/// Returns the entropy in bits of p = 1 / (1 + exp(-t)) for each value t. In nats it is log(1 + e)
/// + |t| e / (1 + e), where e = exp(-|t|).
Vector sigmoid_entropy(const Vector& values) {
  const Eigen::ArrayXd e = (-values.array().abs()).exp();
  return ((1 + e).log() + values.array().abs() * e / (1 + e)) / std::numbers::ln2;
}

/// A task scores one candidate, and retrains the SVM twice to do so.
struct SelfConfJob {
  static constexpr std::string_view kName = "retraining the SVM";

  SvmProblem problem;
  RowSet candidates;
  RowSet targets;
  Matrix gram{};
  Svm present{};
  PaddedMatrix<double> to_targets{};
  Points<double> target_inputs{};

  void fields(auto& archive) { archive(problem, candidates, targets); }

  void prepare() {
    const Labelled& data = problem.data;
    gram = problem.gram();
    present = Svm::train(problem, gram, data.signs);
    target_inputs = problem.scaled(*targets.table, *targets.rows);
    to_targets = problem.kernel_between(data.inputs, *targets.table, *targets.rows);
  }

  [[nodiscard]] double run(Index q) const {
    const std::span row(&(*candidates.rows)[q], 1);
    const Index n = problem.data.size();
    const PaddedMatrix<double> to_labelled =
        problem.kernel_between(problem.data.inputs, *candidates.table, row);
    const Vector own_kernel =
        covariance_tile(problem.kernel, problem.scaled(*candidates.table, row), target_inputs)
            .view()
            .row(0);
    Matrix extended(n + 1, n + 1);
    extended << gram, to_labelled.view(), to_labelled.view().transpose(), 1;
    Vector signs(n + 1);
    const double value = present.decide(to_labelled)[0];
    const Index self = targets.find(candidates, row)[0];

    double expected = 0;
    for (const double sign : {1, -1}) {
      signs << problem.data.signs, sign;
      const Svm svm = Svm::train(problem, extended, signs);
      Vector entropy = sigmoid_entropy(svm.decide(to_targets) + svm.coefficients[n] * own_kernel);
      if (self >= 0) entropy[self] = 0;
      expected += entropy.mean() / (1 + std::exp(-sign * value));
    }
    return -expected;
  }
};

class SelfConf : public SvmStrategy {
 public:
  using SvmStrategy::SvmStrategy;

 private:
  [[nodiscard]] std::vector<double> score_with(const SvmProblem& problem,
                                               const ScoreRequest& request) const override {
    return request.dispatcher.map(SelfConfJob{problem, request.candidates, request.targets},
                                  request.candidates.size());
  }
};

}  // namespace

StrategyEntry self_conf_strategy() {
  return {"self-conf", "the least expected entropy of the pool after retraining that machine",
          make_from_settings<SelfConf>, SvmStrategy::parameters()};
}

}  // namespace prospect
