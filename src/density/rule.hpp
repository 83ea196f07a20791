// The decision rule that a posterior implies: its form in words, and what it really costs.
#pragma once

#include "density/lookahead.hpp"

namespace prospect::density {

/// The decisions along a single input.
struct Thresholds {
  /// The answer below the first switch.
  bool first_answer;
  std::vector<double> switches;  ///< The inputs at which the answer changes, in ascending order.

  /// Returns the rule, with its switches interpolated between the lookahead's nodes. Returns
  /// nothing unless those are a quadrature in one dimension.
  static std::optional<Thresholds> of(const Setup& setup, const Lookahead& lookahead);
};

/// Returns the present decisions in words: thresholds, or else the nearest linear rule.
std::string describe_rule(const Setup& setup, const Lookahead& lookahead);

/// Scores simulations, by computing what decisions really cost in a world of known theta.
class TrueCost {
 public:
  TrueCost(const Setup& setup, Values theta);

  /// Returns the expected cost of the best decisions, which know theta.
  [[nodiscard]] double bayes_cost() const { return bayes_cost_; }

  /// Returns the true expected cost of the decisions that this posterior and its lookahead make.
  [[nodiscard]] double cost(const Cloud& cloud, const Lookahead& lookahead) const;

 private:
  Setup setup_;
  std::vector<double> inputs_;
  /// Entry e is each class's true mass at the inputs before input e. The last entry is the total.
  Masses cumulative_;
  double bayes_cost_ = 0;
};

}  // namespace prospect::density
