// The risk after one more record, as a matrix product (Fredlund 2011, chapter 3). Over K outcomes
// k, P values of theta i and E inputs e at which the decision is judged,
//
//   A[k][i] = the probability of outcome k under theta_i,
//   D[i][e] = w_i (fp p(x_e, 0 | theta_i) - fn p(x_e, 1 | theta_i)) x the weight of x_e,
//   G = A D,    gain = (sum over k, e of |G_ke| - sum over e of |sum over k of G_ke|) / 2,
//
// because the cheaper of two costs is half of their sum less half of their distance.
#pragma once

#include "density/channel.hpp"

namespace prospect::density {

/// The predicted mass of class 0 and of class 1 at each of some inputs.
using Masses = std::vector<std::array<double, 2>>;

/// Returns the masses at `inputs`, which come one after another, up to a factor for each input.
/// They follow the setup's definition of the risk.
Masses predict(const Setup& setup, const Cloud& cloud, Values inputs);

/// Returns how much cheaper it is to answer 1 than 0. The answer is 1 unless this is negative.
inline double advantage(const Costs& costs, const std::array<double, 2>& mass) {
  return costs.false_negative * mass[1] - costs.false_positive * mass[0];
}

/// Assesses queries at one posterior, and holds what all of them share. Several threads may use it
/// at once.
class Lookahead {
 public:
  Lookahead(Setup setup, Shared<Cloud> cloud, std::uint64_t seed);

  [[nodiscard]] double present_risk() const { return risk_; }

  /// Return the inputs at which decisions are judged, as in a Channel, and the masses there.
  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] const Masses& masses() const { return masses_; }

  /// Returns the mean share of a drawn input's density that comes from one particle. Where it is
  /// large, each input gives its own particle away, and risks come out too low.
  [[nodiscard]] double dominance() const { return dominance_; }

  /// Returns the risk that is expected after one record from the query, and its gain. It takes
  /// O(K P E), or what the model's shortcut takes.
  [[nodiscard]] Suggestion assess(const Query& query) const;

 private:
  [[nodiscard]] double gain(const Channel& channel) const;
  [[nodiscard]] double plug_in_risk(const Channel& channel) const;

  Setup setup_;
  Shared<Cloud> cloud_;
  std::uint64_t seed_;
  std::unique_ptr<Shortcut> shortcut_;
  Nodes nodes_;
  Masses masses_;
  double risk_ = 0;
  double dominance_ = 0;
  PaddedMatrix<double> cost_differences_;  ///< The matrix D.
  Vector totals_;   ///< The sum of each row of D, with its two terms added instead.
  Index mode_ = 0;  ///< The position of the mode in the cloud. It is set only for the plug-in.
};

/// Returns the figure by which suggestions are ranked, the highest first: minus the entropy under
/// that criterion, and otherwise the gain.
inline double merit(const Suggestion& one) { return one.entropy ? -*one.entropy : one.gain; }

}  // namespace prospect::density
