#include "support/problems.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <filesystem>

#include "base/random.hpp"
#include "base/text.hpp"
#include "store/files.hpp"
#include "support/files.hpp"

namespace prospect::test {

Step random_step(const Shape& shape, const Costs& costs) {
  Rng rng(shape.seed);
  Matrix pool(shape.labelled + shape.unlabelled, shape.features);
  for (double& value : pool.reshaped<Eigen::RowMajor>()) {
    value = rng.normal();
    if (shape.kernel == Kernel::kTanimoto) value = value > 1 ? 1 : 0;
  }
  Step step{.pool = freeze(std::move(pool)),
            .costs = CostMatrix::of(costs),
            .classifiers = {{1, costs, {}}},
            .seed = shape.seed};
  Labelled data;
  for (Index row = 0; row < shape.labelled; ++row) {
    const auto x = step.pool->row(row);
    const bool positive = x[0] + std::sin(2 * x[shape.features - 1]) + 0.3 * rng.normal() > 0;
    step.labels.push_back({row, positive ? 1 : 0});
    data.append(*step.pool, row, positive ? 1 : -1);
  }
  Mixture model;
  for (Index i = 1; i <= shape.components; ++i) {
    const auto k = static_cast<double>(i);
    const auto n = static_cast<double>(shape.components);
    Prior prior{Vector::LinSpaced(shape.features, 1, 1.5) * shape.length / k,
                shape.signal_variance / k, 0.2 * (k - 1), k - 1, shape.kernel};
    if (i == 2)
      prior.axes = Matrix::NullaryExpr(2, shape.features, [&] { return 0.1 * rng.normal(); });
    model.push_back({2 * k / (n * (n + 1)), fit(prior, data)});
  }
  step.classifiers[0].belief =
      believe(share(std::move(model)), step.pool, {}, Dispatcher::in_place());
  return step;
}

Step with_pool(Step step, Matrix pool) {
  step.pool = freeze(std::move(pool));
  step.classifiers[0].belief =
      believe(step.classifiers[0].belief.model, step.pool, {}, Dispatcher::in_place());
  return step;
}

Outlook outlook_of(const Step& step, Update update, Loss loss) {
  const RowSet rows{step.pool, share(unlabelled_rows(step))};
  return {step.classifiers[0].belief, rows, rows, {step.classifiers[0].costs, loss, update}};
}

void on_every_instruction_set(const std::function<void()>& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

double largest_gap(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols()) return HUGE_VAL;
  return a.size() == 0 ? 0 : (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

std::vector<std::string> gpml_cases() {
  std::vector<std::string> roots = {source("tests/reference/gpml")};
  if (const char* more = std::getenv("PROSPECT_GPML_CASES")) roots.emplace_back(more);
  std::vector<std::string> cases;
  for (const std::string& root : roots) {
    for (const auto& entry : std::filesystem::directory_iterator(root)) {
      if (entry.is_directory()) cases.push_back(entry.path());
    }
  }
  EXPECT_GE(cases.size(), 3);
  return cases;
}

std::map<std::string, std::string> gpml_model(const std::string& folder) {
  std::map<std::string, std::string> model;
  for (const std::string& line : split(read_file(folder + "/model.txt"), '\n')) {
    if (const auto parts = split(line, '='); parts.size() == 2) model[parts[0]] = parts[1];
  }
  return model;
}

}  // namespace prospect::test
