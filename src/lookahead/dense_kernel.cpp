// Every criterion here is a function of the 2 x 2 table of the two labels. With J_s the probability
// that q has label s and that x's label differs from its decision,
//
//   gain(x, q) = risk(1 - P_x) - sum over s of P_s risk(J_s / P_s).
//
// The updates differ only in J_s.
#include "lookahead/pair_kernel.hpp"
#include "numerics/normal.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lookahead/dense_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lookahead/normal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

class DenseKernel {
 public:
  DenseKernel(const Criterion& criterion, const Tile<RowTerms>& tile)
      : criterion_(criterion), q_terms_(tile.candidates), x_terms_(tile.targets) {}

  double gain(Index q, const double* const* rho, Index self) {
    if (criterion_.update == Update::kSite) set_outcomes(q);
    const double agree = q_terms_[S::kAgree][q];
    const double differ = q_terms_[S::kDiffer][q];
    V sum = hn::Zero(kTag);
    for (Index x = 0; x < x_terms_.size(); x += hn::MaxLanes(kTag)) {
      const auto [if_agrees, if_differs] =
          criterion_.update == Update::kSite ? by_site(q, rho, x) : by_joint(q, rho, x);
      const V gain = risk(x, at(x_terms_[S::kDiffer], x), 1) - risk(x, if_agrees, agree) -
                     risk(x, if_differs, differ);
      const auto is_self = hn::Iota(kTag, static_cast<double>(x)) == splat<double>(double(self));
      sum = hn::MulAdd(hn::IfThenZeroElse(is_self, gain), at(x_terms_[S::kWeight], x), sum);
    }
    return hn::GetLane(hn::SumOfLanes(kTag, sum));
  }

 private:
  using S = RowTerms;
  using V = Lanes<double>;
  static constexpr hn::ScalableTag<double> kTag{};

  /// J_s for the label that agrees with the candidate's decision, and for the one that differs.
  struct Masses {
    V if_agrees;
    V if_differs;
  };

  /// One label of the candidate under one component.
  struct Outcome {
    double mass;    ///< w_i P_i(s).
    double shift;   ///< s r.
    double shrink;  ///< r (s z_q + r).
  };

  static V at(const double* term, Index x) { return hn::Load(kTag, term + x); }

  void set_outcomes(Index q) {
    outcomes_.clear();
    for (Index i = 0; i < q_terms_.components(); ++i) {
      for (const double s : {1, -1}) {
        const double z = s * q_terms_(i, S::kZ)[q];
        const auto [ratio, shrink] = probit_slopes(z);
        outcomes_.push_back(
            {q_terms_.component_weights[i] * prospect::normal_cdf(z), s * ratio, shrink});
      }
    }
  }

  [[nodiscard]] V sign(Index q, Index x) const {
    return splat<double>(q_terms_[S::kSign][q]) * at(x_terms_[S::kSign], x);
  }

  /// One site update takes z_x to (z_x + rho s r) / sqrt(1 - rho^2 r (s z_q + r)).
  Masses by_site(Index q, const double* const* rho, Index x) const {
    Masses masses{hn::Zero(kTag), hn::Zero(kTag)};
    for (Index i = 0; i < x_terms_.components(); ++i) {
      const V r = at(rho[i], x) * sign(q, x);
      const auto mass = [&](const Outcome& outcome) HWY_ATTR {
        const V moved = hn::MulAdd(r, splat<double>(outcome.shift), at(x_terms_(i, S::kZ), x));
        const V kept = hn::NegMulAdd(r * r, splat<double>(outcome.shrink), splat<double>(1));
        const V z = moved / hn::Sqrt(hn::Max(kept, splat<double>(1e-16)));
        return splat<double>(outcome.mass) * normal_cdf(series_, hn::Neg(z));
      };
      masses.if_agrees += mass(outcomes_[2 * i]);
      masses.if_differs += mass(outcomes_[2 * i + 1]);
    }
    return masses;
  }

  /// Under the joint update, J_s is the product of the two marginals, corrected by the covariance D
  /// of the labels.
  Masses by_joint(Index q, const double* const* rho, Index x) const {
    V d = hn::Zero(kTag);
    for (Index i = 0; i < x_terms_.components(); ++i) {
      const V within =
          indicator_covariance(rules_, at(x_terms_(i, S::kZ), x),
                               splat<double>(q_terms_(i, S::kZ)[q]), at(rho[i], x) * sign(q, x));
      d = hn::MulAdd(splat<double>(x_terms_.component_weights[i]), within, d);
      d = hn::MulAdd(splat<double>(q_terms_(i, S::kSpread)[q]), at(x_terms_(i, S::kSpread), x), d);
    }
    const V differ = at(x_terms_[S::kDiffer], x);
    return {hn::MulSub(differ, splat<double>(q_terms_[S::kAgree][q]), d),
            hn::MulAdd(differ, splat<double>(q_terms_[S::kDiffer][q]), d)};
  }

  /// Returns total x risk(mass / total), in the criterion's units.
  [[nodiscard]] V risk(Index x, V mass, double total) const {
    if (total < 1e-300) return hn::Zero(kTag);
    const V one = splat<double>(1);
    const V p = hn::Min(hn::Max(mass * splat<double>(1 / total), hn::Zero(kTag)), one);
    const auto p_log_p = [](V u) HWY_ATTR {
      return u * hn::Log(kTag, hn::Max(u, splat<double>(1e-300)));
    };
    if (criterion_.loss == Loss::kBrier) return splat<double>(total) * p * (one - p);
    if (criterion_.loss == Loss::kLog) {
      return splat<double>(-total / std::numbers::ln2) * (p_log_p(p) + p_log_p(one - p));
    }
    // The decision flips when p reaches 1 - P + e. In these units, that is therefore the cost of
    // flipping wrongly, and the rest of 1 is the cost of wrongly keeping the decision.
    const V flip = at(x_terms_[S::kDiffer], x) + at(x_terms_[S::kMargin], x);
    return splat<double>(total) * hn::Min((one - flip) * p, flip * (one - p));
  }

  Criterion criterion_;
  const S& q_terms_;
  const S& x_terms_;
  const std::vector<Rule>& rules_ = gauss_rules();
  const TailSeries& series_ = tail_series();
  std::vector<Outcome> outcomes_;
};

void run_dense(const Criterion& criterion, const Tile<RowTerms>& tile, std::span<double> gains) {
  DenseKernel kernel(criterion, tile);
  tile.for_each_candidate([&](Index q, const double* const* rho)
                              HWY_ATTR { gains[q] = kernel.gain(q, rho, tile.self[q]); });
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(run_dense);

void dense_gains(const Criterion& criterion, const Tile<RowTerms>& tile, std::span<double> gains) {
  HWY_DYNAMIC_DISPATCH(run_dense)(criterion, tile, gains);
}

}  // namespace prospect
#endif
