#include "strategy/svm.hpp"

#include <svm.h>

#include <array>
#include <mutex>

#include "base/option_values.hpp"
#include "base/random.hpp"

namespace prospect {

Points<double> SvmProblem::scaled(const MatrixView& table, std::span<const Index> rows) const {
  return to_points(kernel, data.inputs.row(0), table, rows);
}

PaddedMatrix<double> SvmProblem::kernel_between(const Matrix& rows, const MatrixView& table,
                                                std::span<const Index> of_table) const {
  return covariance_tile(kernel, scaled(rows, consecutive(rows.rows())), scaled(table, of_table));
}

Matrix SvmProblem::gram() const {
  return kernel_between(data.inputs, data.inputs, consecutive(data.size())).view();
}

Svm Svm::train(const SvmProblem& problem, const Matrix& gram, const Vector& signs) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });

  // In LIBSVM's precomputed format, a row holds its own number from 1, its kernel values, and an
  // end mark.
  const int n = static_cast<int>(signs.size());
  std::vector<svm_node> nodes(static_cast<std::size_t>(n) * (n + 2));
  std::vector<svm_node*> rows(n);
  for (int i = 0; i < n; ++i) {
    svm_node* row = rows[i] = &nodes[static_cast<std::size_t>(i) * (n + 2)];
    row[0] = {0, i + 1.0};
    for (int j = 0; j < n; ++j) row[j + 1] = {j + 1, gram(i, j)};
    row[n + 1] = {-1, 0};
  }
  Vector labels = signs;
  const svm_problem training{n, labels.data(), rows.data()};

  std::array classes = {1, -1};
  std::array penalties = {problem.positive_penalty, problem.negative_penalty};
  svm_parameter parameters{};
  parameters.svm_type = C_SVC;
  parameters.kernel_type = PRECOMPUTED;
  parameters.cache_size = 100;
  parameters.eps = 1e-3;
  parameters.C = 1;
  parameters.nr_weight = 2;
  parameters.weight_label = classes.data();
  parameters.weight = penalties.data();

  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&training, &parameters));
  const double first_class = model->label[0];  // LIBSVM's values are positive for this one.
  Svm svm{Vector::Zero(n), -first_class * model->rho[0]};
  for (int i = 0; i < model->l; ++i) {
    svm.coefficients[model->sv_indices[i] - 1] = first_class * model->sv_coef[0][i];
  }
  return svm;
}

Vector Svm::decide(const PaddedMatrix<double>& k) const {
  Vector values = Vector::Constant(k.cols(), bias);
  for (Index i = 0; i < k.rows(); ++i) {
    if (coefficients[i] != 0) values += coefficients[i] * k.view().row(i).transpose();
  }
  return values;
}

SvmStrategy::SvmStrategy(const Settings& settings)
    : PerClassifier({.uses_model = false,
                     .own_classifier = std::bind_front(&SvmStrategy::decision_values, this)}),
      penalty_(positive_number("svm-c", settings.at("svm-c"))) {
  const std::string& gamma = settings.at("svm-gamma");
  if (gamma != "auto") gamma_ = positive_number("svm-gamma", gamma);
}

std::vector<Parameter> SvmStrategy::parameters() {
  return {{"svm-c", "10", "the SVM's penalty C"},
          {"svm-gamma", "auto", "the SVM's kernel width; auto is 1 / features"}};
}

SvmProblem SvmStrategy::problem_for(Labelled data, const Costs& costs) const {
  const Index features = data.inputs.cols();
  const double gamma = gamma_.value_or(1 / static_cast<double>(features));
  const double both = costs.false_positive + costs.false_negative;
  return {{{Vector::Constant(features, 1 / std::sqrt(2 * gamma))}},
          std::move(data),
          2 * penalty_ * costs.false_negative / both,
          2 * penalty_ * costs.false_positive / both};
}

Vector SvmStrategy::evaluate(const SvmProblem& problem, const MatrixView& table, const Rows& rows) {
  const Labelled& data = problem.data;
  const Svm svm = Svm::train(problem, problem.gram(), data.signs);
  Vector values(rows.size());
  for (Index first = 0; first < values.size(); first += RowSet::kPanel) {
    const Index count = std::min(RowSet::kPanel, values.size() - first);
    values.segment(first, count) = svm.decide(
        problem.kernel_between(data.inputs, table, std::span(rows).subspan(first, count)));
  }
  return values;
}

std::vector<double> SvmStrategy::score_under(const ScoreRequest& request,
                                             const Classifier& classifier) const {
  Labelled data =
      Examples::of(*request.state.pool, request.state.labels).against_rest(classifier.positive);
  if (data.has_both_classes())
    return score_with(problem_for(std::move(data), classifier.costs), request);
  Rng rng(request.seed);
  return score_each(request, [&](Index /*row*/) { return rng.uniform(); });
}

Vector SvmStrategy::decision_values(const Labelled& data, const Costs& costs,
                                    const MatrixView& table) const {
  if (!data.has_both_classes()) return Vector::Constant(table.rows(), data.signs.sum());
  return evaluate(problem_for(data, costs), table, consecutive(table.rows()));
}

}  // namespace prospect
