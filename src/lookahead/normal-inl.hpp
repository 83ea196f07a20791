// Normal and bivariate normal functions on vectors. Their plain twins are in numerics/normal.hpp.
#if defined(PROSPECT_LOOKAHEAD_NORMAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PROSPECT_LOOKAHEAD_NORMAL_INL
#undef PROSPECT_LOOKAHEAD_NORMAL_INL
#else
#define PROSPECT_LOOKAHEAD_NORMAL_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "lookahead/quadrature.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Lanes = hn::Vec<hn::ScalableTag<T>>;

template <class T>
HWY_INLINE Lanes<T> splat(double value) {
  return hn::Set(hn::ScalableTag<T>(), static_cast<T>(value));
}

/// Returns Phi(z), with the relative error of exp(-z^2 / 2) in the lower tail.
HWY_INLINE Lanes<double> normal_cdf(const TailSeries& series, Lanes<double> z) {
  using V = Lanes<double>;
  const hn::ScalableTag<double> tag;
  const V one = splat<double>(1);
  const V inverse = one / (hn::Abs(z) + splat<double>(TailSeries::kShift));
  const V t = hn::NegMulAdd(splat<double>(2 * TailSeries::kShift), inverse, one);
  V next = hn::Zero(tag);  // Clenshaw's recurrence.
  V after = next;
  for (std::size_t k = series.coefficients.size() - 1; k > 0; --k) {
    const V term = hn::MulAdd(t + t, next, splat<double>(series.coefficients[k]) - after);
    after = next;
    next = term;
  }
  const V g = hn::MulAdd(t, next, splat<double>(series.coefficients[0]) - after);
  const V tail = hn::Exp(tag, splat<double>(-0.5) * z * z) * g * inverse;
  return hn::IfThenElse(z < hn::Zero(tag), tail, one - tail);
}

/// Returns D = Phi2(a, b; rho) - Phi(a) Phi(b). In t = atanh(rho),
///
///   D = H integral from 0 to atanh(rho) of exp(-A e^-2t - B e^2t) / cosh(t) dt,
///   H = exp(-(a^2 + b^2) / 4) / (2 pi),    A = (a + b)^2 / 8,    B = (a - b)^2 / 8.
///
/// The integrand is analytic and bounded in a strip whatever a and b are, so one formula serves up
/// to |rho| = 1, and the number of nodes follows from the length of the interval alone.
HWY_INLINE Lanes<double> indicator_covariance(const std::vector<Rule>& rules, Lanes<double> a,
                                              Lanes<double> b, Lanes<double> rho) {
  using V = Lanes<double>;
  const hn::ScalableTag<double> tag;
  const V one = splat<double>(1);
  const V r = hn::Min(hn::Abs(rho), splat<double>(1 - 4 * std::numeric_limits<double>::epsilon()));
  const V length = splat<double>(0.5) * hn::Log(tag, (one + r) / (one - r));
  b = hn::Xor(b, hn::And(rho, hn::SignBit(tag)));  // D(a, b; -r) = -D(a, -b; r).
  const V minus_a = splat<double>(-0.125) * (a + b) * (a + b);
  const V minus_b = splat<double>(-0.125) * (a - b) * (a - b);

  const double longest = hn::GetLane(hn::MaxOfLanes(tag, length));
  const Rule* rule = rules.data();
  while (rule->max_length < longest && rule != &rules.back()) ++rule;
  const int pieces = 1 + static_cast<int>(longest / rules.back().max_length);
  const V step = length * splat<double>(1.0 / pieces);

  V sum = hn::Zero(tag);
  for (int piece = 0; piece < pieces; ++piece) {
    for (std::size_t j = 0; j < rule->nodes.size(); ++j) {
      const V y = hn::Exp(tag, step * hn::Set(tag, piece + rule->nodes[j]));
      const V y2 = y * y;
      const V inverse = one / hn::MulAdd(y2, y2, y2);  // One division gives 1 / y2 and 1 / cosh.
      const V height =
          hn::Exp(tag, hn::MulAdd(minus_a, hn::MulAdd(inverse, y2, inverse), minus_b * y2));
      sum = hn::MulAdd(hn::Set(tag, rule->weights[j]) * y * y2 * inverse, height, sum);
    }
  }
  const V h = hn::Exp(tag, minus_a + minus_b) * splat<double>(0.5 / std::numbers::pi);
  return hn::CopySign(h * (sum + sum) * step, rho);
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
