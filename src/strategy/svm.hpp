// The RBF support vector machine of the two SVM baselines. LIBSVM trains it.
#pragma once

#include "numerics/padded_matrix.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// An SVM's training problem. Kernel values come from prospect's own vector code, once, and serve
/// every retraining.
struct SvmProblem {
  Covariance kernel;  ///< The RBF kernel, exp(-gamma |x - x'|^2).
  Labelled data;
  /// The penalty C of each class. The two are in proportion to the costs of missing the classes.
  double positive_penalty = 0;
  double negative_penalty = 0;

  /// Returns some rows of `table`, ready for covariance_tile().
  [[nodiscard]] Points<double> scaled(const MatrixView& table, std::span<const Index> rows) const;

  /// Returns the kernel between each of `rows` (down) and the given rows of `table` (across).
  [[nodiscard]] PaddedMatrix<double> kernel_between(const Matrix& rows, const MatrixView& table,
                                                    std::span<const Index> of_table) const;

  /// Returns the kernel matrix of the labelled rows.
  [[nodiscard]] Matrix gram() const;

  void fields(auto& archive) { archive(kernel, data, positive_penalty, negative_penalty); }
};

/// A trained SVM. Its decision value is coefficients . k(labelled, x) + bias, positive for the
/// positive class.
struct Svm {
  Vector coefficients;
  double bias = 0;

  /// Trains an SVM on the labels `signs`, with the problem's penalties. `gram` is the kernel among
  /// the labelled rows. Both classes must be present.
  static Svm train(const SvmProblem& problem, const Matrix& gram, const Vector& signs);

  /// Returns a decision value for each column of `k`, which holds the kernel between the labelled
  /// rows (down) and the rows to decide (across).
  [[nodiscard]] Vector decide(const PaddedMatrix<double>& k) const;
};

/// The base of the SVM strategies. Such a strategy picks at random until both classes are seen, and
/// is judged by its own SVM.
class SvmStrategy : public PerClassifier {
 public:
  explicit SvmStrategy(const Settings& settings);

  static std::vector<Parameter> parameters();

 protected:
  /// Returns a score for each candidate. The problem has labels of both classes.
  [[nodiscard]] virtual std::vector<double> score_with(const SvmProblem& problem,
                                                       const ScoreRequest& request) const = 0;

  /// Trains an SVM, and returns its decision values at the given rows of `table`.
  static Vector evaluate(const SvmProblem& problem, const MatrixView& table, const Rows& rows);

 private:
  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& classifier) const final;
  [[nodiscard]] Vector decision_values(const Labelled& data, const Costs& costs,
                                       const MatrixView& table) const;
  [[nodiscard]] SvmProblem problem_for(Labelled data, const Costs& costs) const;

  double penalty_;
  std::optional<double> gamma_;
};

}  // namespace prospect
