// With D the covariance of "x's label agrees with its decision" and the same for q, the label of q
// moves P_x to P_x + D / P_q or to P_x - D / (1 - P_q). Only a fall past the margin e_x saves
// anything, so
//
//   gain(x, q) = max(0, D - e_x (1 - P_q), -D - e_x P_q),
//   D = sum over components of w_i D_i + w_i (P_xi - P_x)(P_qi - P_q).
//
// A cheap bound on D rules out most targets; the rest are packed into full vectors for quadrature.
#include <algorithm>

#include "lookahead/pair_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lookahead/screened_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lookahead/normal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

class ScreenedKernel {
 public:
  explicit ScreenedKernel(const Tile<RowTerms>& tile)
      : q_terms_(tile.candidates),
        x_terms_(tile.targets),
        survivors_(x_terms_.size() + 2 * kLanes) {}

  double gain(Index q, const double* const* rho, Index self) {
    const Index count = screen(q, rho, self);
    if (count == 0) return 0;
    std::fill_n(&survivors_[count], kLanes, survivors_[count - 1]);
    V sum = hn::Zero(kTag);
    for (Index first = 0; first < count; first += kLanes) {
      sum += hn::IfThenElseZero(hn::FirstN(kTag, count - first), integrate(q, rho, first));
    }
    return hn::GetLane(hn::SumOfLanes(kTag, sum));
  }

 private:
  using V = Lanes<double>;

  static constexpr hn::ScalableTag<double> kTag{};
  static constexpr hn::ScalableTag<Index> kPositionTag{};
  static constexpr Index kLanes = hn::MaxLanes(kTag);

  /// Lists in `survivors_` the targets at which a gain is possible, and returns their number. D_i
  /// has the sign of rho, and with asin(r) <= r (1 + (pi / 2 - 1) r^2) its size is bounded by
  ///
  ///   |D_i| <= asin|rho| exp(-max(z_x^2, z_q^2) / 2) / (2 pi).
  Index screen(Index q, const double* const* rho, Index self) {
    const auto of_q = [&](const double* term) HWY_ATTR { return hn::Set(kTag, term[q]); };
    const V zero = hn::Zero(kTag);
    const Index size = x_terms_.size();
    Index* const survivors = survivors_.data();
    Index count = 0;
    for (Index x = 0; x < size; x += kLanes) {
      const auto of_x = [&](const double* term) HWY_ATTR { return hn::Load(kTag, term + x); };
      const V sign = of_q(q_terms_[RowTerms::kSign]) * of_x(x_terms_[RowTerms::kSign]);
      V most = zero;  // `most` bounds D from above, and `least` bounds -D.
      V least = zero;
      for (Index i = 0; i < x_terms_.components(); ++i) {
        const V r = of_x(rho[i]) * sign;
        const V slope =
            hn::Min(of_q(q_terms_(i, RowTerms::kPeak)), of_x(x_terms_(i, RowTerms::kPeak))) *
            hn::MulAdd(r * r, splat<double>(std::numbers::pi / 2 - 1), splat<double>(1));
        const V between =
            of_q(q_terms_(i, RowTerms::kSpread)) * of_x(x_terms_(i, RowTerms::kSpread));
        most = hn::MulAdd(slope, hn::Max(r, zero), most + between);
        least = hn::NegMulAdd(slope, hn::Min(r, zero), least - between);
      }
      // Padding has no peak and no spread, so it never passes.
      const V e = of_x(x_terms_[RowTerms::kMargin]);
      const auto passes = hn::Or(most > e * of_q(q_terms_[RowTerms::kDiffer]),
                                 least > e * of_q(q_terms_[RowTerms::kAgree]));
      count += hn::CompressStore(hn::Iota(kPositionTag, x), hn::RebindMask(kPositionTag, passes),
                                 kPositionTag, survivors + count);
    }
    return self < 0 ? count : std::remove(survivors, survivors + count, self) - survivors;
  }

  /// Returns the weighted gains of one vector of survivors, from position `first` on.
  V integrate(Index q, const double* const* rho, Index first) {
    const auto positions = hn::LoadU(kPositionTag, &survivors_[first]);
    const auto of_x = [&](const double* term)
                          HWY_ATTR { return hn::GatherIndex(kTag, term, positions); };
    const auto of_q = [&](const double* term) HWY_ATTR { return hn::Set(kTag, term[q]); };
    const V sign = of_q(q_terms_[RowTerms::kSign]) * of_x(x_terms_[RowTerms::kSign]);
    V d = hn::Zero(kTag);
    for (Index i = 0; i < x_terms_.components(); ++i) {
      const V within = indicator_covariance(rules_, of_x(x_terms_(i, RowTerms::kZ)),
                                            of_q(q_terms_(i, RowTerms::kZ)), of_x(rho[i]) * sign);
      d = hn::MulAdd(splat<double>(x_terms_.component_weights[i]), within, d);
      d = hn::MulAdd(of_q(q_terms_(i, RowTerms::kSpread)), of_x(x_terms_(i, RowTerms::kSpread)), d);
    }
    const V e = of_x(x_terms_[RowTerms::kMargin]);
    const V best = hn::Max(hn::NegMulAdd(e, of_q(q_terms_[RowTerms::kDiffer]), d),
                           hn::NegMulAdd(e, of_q(q_terms_[RowTerms::kAgree]), hn::Neg(d)));
    return hn::Max(best, hn::Zero(kTag)) * of_x(x_terms_[RowTerms::kWeight]);
  }

  const RowTerms& q_terms_;
  const RowTerms& x_terms_;
  const std::vector<Rule>& rules_ = gauss_rules();
  Rows survivors_;
};

void run_screened(const Tile<RowTerms>& tile, std::span<double> gains) {
  ScreenedKernel kernel(tile);
  tile.for_each_candidate([&](Index q, const double* const* rho)
                              HWY_ATTR { gains[q] = kernel.gain(q, rho, tile.self[q]); });
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(run_screened);

void screened_gains(const Tile<RowTerms>& tile, std::span<double> gains) {
  HWY_DYNAMIC_DISPATCH(run_screened)(tile, gains);
}

}  // namespace prospect
#endif
