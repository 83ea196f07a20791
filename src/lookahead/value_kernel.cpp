#include "lookahead/value_kernel.hpp"

#include "numerics/normal.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lookahead/value_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lookahead/normal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

// With D the covariance of the two events in F,
//
//   R = fn Phi(k) Phi(a) + fp Phi(-k) Phi(-a) - (fp + fn) D.
void run_value_gains(const PaddedMatrix<double>& shares, const PaddedMatrix<double>& terms,
                     const Costs& costs, double cut, Vector& gains) {
  using V = Lanes<double>;
  constexpr double kNoFlip = 9;  // Beyond this k, a decision flips with a chance under 1e-18.
  const hn::ScalableTag<double> tag;
  const std::vector<Rule>& rules = gauss_rules();
  const TailSeries& series = tail_series();
  const V one = splat<double>(1);
  const V fp = splat<double>(costs.false_positive);
  const V fn = splat<double>(costs.false_negative);
  for (Index x = 0; x < terms.cols(); x += static_cast<Index>(hn::MaxLanes(tag))) {
    const V a = hn::Load(tag, terms[ValueTerm::kMargin] + x);
    const V weight = hn::Load(tag, terms[ValueTerm::kWeight] + x);
    const V missed = fn * normal_cdf(series, a);
    const V mistaken = fp * normal_cdf(series, hn::Neg(a));
    for (Index q = 0; q < shares.rows(); ++q) {
      const V explained = hn::Min(
          hn::Load(tag, terms[ValueTerm::kExplained] + x) + hn::Load(tag, shares[q] + x), one);
      const V r = hn::Sqrt(hn::Max(explained, splat<double>(1e-200)));
      const V k = hn::MulSub(hn::Sqrt(one - explained), splat<double>(cut), a) / r;
      const auto flips = hn::And(hn::Abs(k) < splat<double>(kNoFlip), weight > hn::Zero(tag));
      if (hn::AllFalse(tag, flips)) continue;
      const V near = hn::IfThenElseZero(flips, k);
      const V tail = normal_cdf(series, hn::Neg(hn::Abs(near)));
      const V stays =
          hn::IfThenElse(near < hn::Zero(tag), hn::MulAdd(tail, missed - mistaken, mistaken),
                         hn::MulAdd(tail, mistaken - missed, missed));
      const V d = indicator_covariance(rules, hn::Neg(a), near, hn::IfThenElseZero(flips, r));
      const V gain = hn::Load(tag, terms[ValueTerm::kRisk] + x) -
                     hn::IfThenElseZero(explained < one, hn::NegMulAdd(fp + fn, d, stays));
      gains[q] += hn::GetLane(
          hn::SumOfLanes(tag, hn::IfThenElseZero(flips, weight * hn::Max(gain, hn::Zero(tag)))));
    }
  }
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(run_value_gains);

double decision_margin(const Costs& costs) {
  const double fp = costs.false_positive;
  const double fn = costs.false_negative;
  return (fp < fn ? 1 : -1) * normal_quantile(std::min(fp, fn) / (fp + fn));
}

double risk_after(double margin, double explained, const Costs& costs) {
  const double missed = costs.false_negative * normal_cdf(margin);
  const double mistaken = costs.false_positive * normal_cdf(-margin);
  if (explained <= 0) return std::min(missed, mistaken);
  if (explained >= 1) return 0;
  const double r = std::sqrt(explained);
  const double k = (std::sqrt(1 - explained) * decision_margin(costs) - margin) / r;
  const double d = indicator_covariance(-margin, k, r);
  return std::clamp(missed * normal_cdf(k) + mistaken * normal_cdf(-k) -
                        (costs.false_positive + costs.false_negative) * d,
                    0.0, std::min(missed, mistaken));
}

Vector value_gains(const PaddedMatrix<double>& shares, const PaddedMatrix<double>& terms,
                   const Costs& costs) {
  Vector gains = Vector::Zero(shares.rows());
  HWY_DYNAMIC_DISPATCH(run_value_gains)(shares, terms, costs, decision_margin(costs), gains);
  return gains;
}

}  // namespace prospect
#endif
