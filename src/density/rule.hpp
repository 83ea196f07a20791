#pragma once

#include "density/lookahead.hpp"

namespace prospect::density {

/// The decisions along a single input.
struct Thresholds {
  bool first_answer;
  std::vector<double> switches;  ///< Ascending: where the answer changes.

  /// Interpolated between the nodes. Empty unless they are a quadrature in one dimension.
  static std::optional<Thresholds> of(const Setup& setup, const Lookahead& lookahead);
};

/// The present decisions in words: thresholds, or else the nearest linear rule.
std::string describe_rule(const Setup& setup, const Lookahead& lookahead);

/// What decisions really cost in a world of known theta, for scoring simulations.
class Judge {
 public:
  Judge(const Setup& setup, Values theta);

  /// Of the best decisions there are.
  [[nodiscard]] double bayes_cost() const { return bayes_cost_; }

  [[nodiscard]] double cost(const Cloud& cloud, const Lookahead& lookahead) const;

 private:
  Setup setup_;
  std::vector<double> inputs_;
  Masses before_;  ///< The true masses of the inputs before each, and at the end of all.
  double bayes_cost_ = 0;
};

}  // namespace prospect::density
