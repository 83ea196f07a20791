// What the lookahead minimises, and how it imagines a label.
#pragma once

#include "prospect/options.hpp"

namespace prospect {

/// What a row with probability p is charged.
enum class Loss {
  kCost,   ///< The expected cost of the cheaper decision, min(fn p, fp (1 - p)).
  kBrier,  ///< p (1 - p).
  kLog,    ///< The entropy in bits.
};

/// How a hypothetical label changes the other rows' probabilities.
enum class Update {
  kJoint,  ///< Exact conditioning under the present Gaussian posterior.
  kSite,   ///< One EP update of the new site.
  kRefit,  ///< EP to convergence: the method of Fredlund (2011).
};

struct Criterion {
  Costs costs;
  Loss loss = Loss::kCost;
  Update update = Update::kJoint;
  /// If positive, a candidate ignores the targets and labels of less prior correlation with it.
  double locality = 0;

  /// The loss of one row, given p and 1 - p.
  [[nodiscard]] double risk(double p, double not_p) const;

  /// No row's risk exceeds this. The pair kernel works in these units.
  [[nodiscard]] double unit() const;

  /// Whether a pair gains exactly nothing unless the label can flip the target's decision.
  [[nodiscard]] bool sparse() const { return loss == Loss::kCost && update == Update::kJoint; }
};

/// (p - T), T being the costs' threshold, in a form that swapping the classes negates exactly. The
/// decision is "positive" from 0 up.
double margin(const Costs& costs, double p, double not_p);

}  // namespace prospect
