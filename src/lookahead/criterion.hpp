// What the lookahead minimises, and how it imagines a label.
#pragma once

#include "prospect/options.hpp"

namespace prospect {

/// The loss at a row whose probability is p. Criterion has each loss in scalar form, and the dense
/// and series kernels have it in vector form.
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

/// The settings of a lookahead, and its loss as a function of one row's probability p.
struct Criterion {
  Costs costs{};
  Loss loss = Loss::kCost;
  Update update = Update::kJoint;
  /// If positive, a candidate ignores the targets and labels of less prior correlation with it.
  double locality = 0;

  /// Returns the loss of one row, given p and 1 - p.
  [[nodiscard]] double risk(double p, double not_p) const;

  /// Returns the derivative of risk() in p.
  [[nodiscard]] double slope(double p) const;

  /// Returns the unit in which the pair kernels work. No row's risk exceeds it.
  [[nodiscard]] double unit() const;

  /// Returns about how much a label might gain at a row whose p it moves by about sigma. The race
  /// draws targets in proportion to this.
  [[nodiscard]] double gain_scale(double p, double not_p, double sigma_squared) const;

  /// Returns whether the loss is linear in p on either side of the threshold, so that on average a
  /// label gains only by flipping a decision.
  [[nodiscard]] bool gains_only_by_flips() const { return loss == Loss::kCost; }

  /// Returns whether most pairs gain exactly nothing, and can be screened out.
  [[nodiscard]] bool sparse() const { return gains_only_by_flips() && update == Update::kJoint; }

  /// Returns whether gain_bounds() can bound the gains.
  [[nodiscard]] bool has_bounds() const {
    return update == Update::kJoint && loss != Loss::kLog && locality == 0;
  }
};

/// Returns p - T, where T is the costs' threshold, in a form that swapping the classes negates
/// exactly. The decision is "positive" from 0 up.
double margin(const Costs& costs, double p, double not_p);

}  // namespace prospect
