// A query's score as a function of where it lies, with its gradient.
//
// Under each component the score depends on x only through k = K(labelled, x) and, for the
// lookahead, k_t = K(targets, x): mu = mean + alpha . k, v = k(x, x) - |W k|^2, c = k_t - V^T W k.
// Derivatives flow back through these, so the gradient costs about as much as the value.
#pragma once

#include <optional>

#include "lookahead/information.hpp"
#include "lookahead/lookahead.hpp"

namespace prospect {

class SmoothScore {
 public:
  /// If `about` is set, the score is the information about it. Otherwise it is the problem's gain
  /// under the joint update. The problem's candidates are not read, and its model must be neither
  /// of pairs nor of the Tanimoto kernel.
  SmoothScore(Lookahead problem, std::optional<About> about);

  /// Returns the score at the scaled point x, and adds its gradient to `gradient`.
  /// It takes O((n + d) (n + targets)) for each component.
  double operator()(const Vector& x, Vector& gradient) const;

 private:
  struct Evaluation;

  /// These two return the score, and set its derivatives in each component's evaluation.
  [[nodiscard]] double information(std::vector<Evaluation>& evaluations) const;
  [[nodiscard]] double gain(std::vector<Evaluation>& evaluations) const;

  Lookahead problem_;
  std::optional<About> about_;
  std::vector<Panel<double>> targets_;  ///< The targets' panel under each component.
  Matrix z_;                            ///< The targets' z, with a line for each component.
  Matrix probabilities_;                ///< Phi(z).
  Matrix peaks_;                        ///< exp(-z^2 / 2).
};

}  // namespace prospect
