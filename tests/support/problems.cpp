#include "support/problems.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <filesystem>

#include "base/random.hpp"
#include "base/text.hpp"
#include "store/files.hpp"
#include "support/files.hpp"

namespace prospect::test {

Matrix normal_rows(Index rows, Index columns, std::uint64_t seed) {
  Rng rng(seed);
  Matrix values(rows, columns);
  std::generate_n(values.data(), values.size(), [&] { return rng.normal(); });
  return values;
}

PoolState random_state(const Recipe& recipe, const Costs& costs) {
  Rng rng(recipe.seed);
  Matrix pool(recipe.labelled + recipe.unlabelled, recipe.features);
  for (double& value : pool.reshaped<Eigen::RowMajor>()) {
    value = rng.normal();
    if (recipe.kernel == Kernel::kTanimoto) value = value > 1 ? 1 : 0;
  }
  PoolState state{.pool = freeze(std::move(pool)),
                  .costs = CostMatrix::of(costs),
                  .classifiers = {{1, costs, {}}},
                  .seed = recipe.seed};
  Labelled data;
  for (Index row = 0; row < recipe.labelled; ++row) {
    const auto x = state.pool->row(row);
    const bool positive = x[0] + std::sin(2 * x[recipe.features - 1]) + 0.3 * rng.normal() > 0;
    state.labels.push_back({row, positive ? 1 : 0});
    data.append(*state.pool, row, positive ? 1 : -1);
  }
  Mixture model;
  for (Index i = 1; i <= recipe.components; ++i) {
    const auto k = static_cast<double>(i);
    const auto n = static_cast<double>(recipe.components);
    Prior prior{{{Vector::LinSpaced(recipe.features, 1, 1.5) * recipe.length / k},
                 recipe.signal_variance / k,
                 k - 1,
                 shape_of(recipe.kernel)},
                0.2 * (k - 1)};
    if (i == 2 && recipe.kernel == Kernel::kTanimoto) prior.covariance.shape = Tanimoto{0.3};
    if (i == 2)
      prior.covariance.view.axes =
          Matrix::NullaryExpr(2, recipe.features, [&] { return 0.1 * rng.normal(); });
    model.push_back({2 * k / (n * (n + 1)), fit(prior, data)});
  }
  state.classifiers[0].mixture = share(std::move(model));
  state.predict(Dispatcher::in_place());
  return state;
}

PoolState with_pool(PoolState state, Matrix pool, SharedMatrix targets) {
  state.pool = freeze(std::move(pool));
  state.classifiers[0].pool = {};
  state.set_targets(std::move(targets));
  state.predict(Dispatcher::in_place());
  return state;
}

Lookahead lookahead_of(const PoolState& state, Update update, Loss loss) {
  const RowSet rows{state.pool, share(state.unlabelled_rows())};
  const RowSet targets = state.targets ? state.target_rows() : rows;
  return Lookahead::of(state.classifiers[0], rows, targets, {.loss = loss, .update = update});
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
