// With D the covariance of "x's label agrees with its decision" and the same for q, the label of q
// moves P_x to P_x + D / P_q or to P_x - D / (1 - P_q). Only a fall past the margin e_x saves
// anything, so
//
//   gain(x, q) = max(0, D - e_x (1 - P_q), -D - e_x P_q),
//   D = sum over components of w_i D_i + w_i (P_xi - P_x)(P_qi - P_q).
//
// A cheap bound on D rules out most targets; the rest are packed into full vectors for quadrature.
#include <algorithm>
#include <array>

#include "lookahead/pair_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lookahead/screened_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lookahead/normal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

/// `kMixed`: there are several components. `kMirror`: gains in the other direction are wanted too.
template <class T, bool kMixed, bool kMirror>
class ScreenedKernel {
 public:
  explicit ScreenedKernel(const Tile<T>& tile)
      : q_side_(tile.candidates),
        x_side_(tile.targets),
        survivors_(x_side_.size() + 2 * kLanes),
        mirrored_(x_side_.size()) {}

  double gain(Index q, const T* const* rho, Index self) {
    const Index count = screen(q, rho, self);
    if (count == 0) return 0;
    std::fill_n(&survivors_[count], kLanes, survivors_[count - 1]);
    V sum = hn::Zero(kTag);
    for (Index first = 0; first < count; first += kLanes) {
      sum = sum + integrate(q, rho, first, std::min(kLanes, count - first));
    }
    return hn::GetLane(hn::SumOfLanes(kTag, sum));
  }

  [[nodiscard]] const std::vector<T>& mirrored() const { return mirrored_; }

 private:
  using S = Side<T>;
  using V = Lanes<T>;
  using Position = hwy::MakeSigned<T>;
  static constexpr hn::ScalableTag<T> kTag{};
  static constexpr hn::ScalableTag<Position> kPositionTag{};
  static constexpr Index kLanes = hn::MaxLanes(kTag);
  /// Relative room for the rounding of a few operations.
  static constexpr double kRoom = 64 * std::numeric_limits<T>::epsilon();

  [[nodiscard]] Index components() const { return kMixed ? x_side_.components() : 1; }

  /// Lists the targets at which |D_i| <= asin|rho| exp(-max(z_x^2, z_q^2) / 2) / (2 pi), with the
  /// sign of rho, leaves room for a gain. asin(r) <= r (1 + (pi / 2 - 1) r^2).
  Index screen(Index q, const T* const* rho, Index self) {
    const auto of_q = [&](const T* term) HWY_ATTR { return hn::Set(kTag, term[q]); };
    const V zero = hn::Zero(kTag);
    const V sign_q = of_q(q_side_[S::kSign]);
    const V agree_q = of_q(q_side_[S::kAgree]);
    const V differ_q = of_q(q_side_[S::kDiffer]);
    const V margin_q = of_q(q_side_[S::kMargin]);
    const Index size = x_side_.size();
    Position* const survivors = survivors_.data();
    Index count = 0;
    for (Index x = 0; x < size; x += kLanes) {
      const auto of_x = [&](const T* term) HWY_ATTR { return hn::Load(kTag, term + x); };
      const V sign = sign_q * of_x(x_side_[S::kSign]);
      V most = zero;  // Bounds on D and on -D.
      V least = zero;
      for (Index i = 0; i < components(); ++i) {
        const V r = of_x(rho[i]) * sign;
        const V doubt = of_q(q_side_(i, S::kError)) * of_x(x_side_(i, S::kError));
        const V far = hn::Abs(r) + doubt;
        const V slope =
            hn::Min(of_q(q_side_(i, S::kPeak)), of_x(x_side_(i, S::kPeak))) *
            hn::MulAdd(far * far, splat<T>(std::numbers::pi / 2 - 1), splat<T>(1 + kRoom));
        most = hn::MulAdd(slope, hn::Max(doubt + r, zero), most);
        least = hn::MulAdd(slope, hn::Max(doubt - r, zero), least);
        if constexpr (kMixed) {
          const V between = of_q(q_side_(i, S::kSpread)) * of_x(x_side_(i, S::kSpread));
          most = most + hn::MulAdd(hn::Abs(between), splat<T>(kRoom), between);
          least = least + hn::MulSub(hn::Abs(between), splat<T>(kRoom), between);
        }
      }
      V most_needed = of_x(x_side_[S::kMargin]) * differ_q;
      V least_needed = of_x(x_side_[S::kMargin]) * agree_q;
      if constexpr (kMirror) {
        most_needed = hn::Min(most_needed, margin_q * of_x(x_side_[S::kDiffer]));
        least_needed = hn::Min(least_needed, margin_q * of_x(x_side_[S::kAgree]));
      }
      // Padding has no peak and no spread, so it never passes.
      const auto passes = hn::Or(most > most_needed, least > least_needed);
      count +=
          hn::CompressStore(hn::Iota(kPositionTag, static_cast<Position>(x)),
                            hn::RebindMask(kPositionTag, passes), kPositionTag, survivors + count);
    }
    return self < 0 ? count : std::remove(survivors, survivors + count, self) - survivors;
  }

  /// The weighted gains of `count` survivors from `first` on.
  V integrate(Index q, const T* const* rho, Index first, Index count) {
    const auto positions = hn::LoadU(kPositionTag, &survivors_[first]);
    const auto of_x = [&](const T* term)
                          HWY_ATTR { return hn::GatherIndex(kTag, term, positions); };
    const auto of_q = [&](const T* term) HWY_ATTR { return hn::Set(kTag, term[q]); };
    const V sign = of_q(q_side_[S::kSign]) * of_x(x_side_[S::kSign]);
    V d = hn::Zero(kTag);
    V error = d;
    for (Index i = 0; i < components(); ++i) {
      const V doubt = of_q(q_side_(i, S::kError)) * of_x(x_side_(i, S::kError));
      const Estimate<T> within = indicator_covariance(
          rules_, of_x(x_side_(i, S::kZ)), of_q(q_side_(i, S::kZ)), of_x(rho[i]) * sign, doubt);
      const V weight = hn::Set(kTag, x_side_.component_weights[i]);
      d = hn::MulAdd(weight, within.value, d);
      error = hn::MulAdd(weight, within.error, error);
      if constexpr (kMixed) {
        const V between = of_q(q_side_(i, S::kSpread)) * of_x(x_side_(i, S::kSpread));
        d = d + between;
        if (sizeof(T) == sizeof(float))
          error = hn::MulAdd(hn::Abs(between), splat<T>(kRoom), error);
      }
    }
    // |D| <= 1/4 keeps the sums in range however large the error.
    const auto gain = [&](const auto& target, const S& of_target, const auto& asked,
                          const S& of_asked) HWY_ATTR {
      const V e = target(of_target[S::kMargin]);
      const V best = hn::Max(hn::NegMulAdd(e, asked(of_asked[S::kDiffer]), error + d),
                             hn::NegMulAdd(e, asked(of_asked[S::kAgree]), error - d));
      return hn::Clamp(best, hn::Zero(kTag), splat<T>(0.25)) * target(of_target[S::kWeight]);
    };
    if constexpr (kMirror) {
      HWY_ALIGN std::array<T, kLanes> back{};
      hn::Store(gain(of_q, q_side_, of_x, x_side_), kTag, back.data());
      for (Index j = 0; j < count; ++j) mirrored_[survivors_[first + j]] += back[j];
    }
    return hn::IfThenElseZero(hn::FirstN(kTag, count), gain(of_x, x_side_, of_q, q_side_));
  }

  const S& q_side_;
  const S& x_side_;
  const std::vector<Rule<T>>& rules_ = gauss_rules<T>();
  std::vector<Position> survivors_;
  std::vector<T> mirrored_;
};

template <class T, bool kMixed, bool kMirror>
void run_kernel(const Tile<T>& tile, std::span<double> gains, std::span<double> mirrored) {
  // A sum of at most 256 terms in single precision is short by less than this factor.
  constexpr double kRoundUp = sizeof(T) == sizeof(float) ? 1 + 0x1p-15 : 1;
  ScreenedKernel<T, kMixed, kMirror> kernel(tile);
  tile.for_each_candidate([&](Index q, const T* const* rho) HWY_ATTR {
    gains[q] = kRoundUp * kernel.gain(q, rho, tile.self[q]);
  });
  for (std::size_t x = 0; x < mirrored.size(); ++x) mirrored[x] = kRoundUp * kernel.mirrored()[x];
}

template <class T, bool kMirror>
void run_kernel(const Tile<T>& tile, std::span<double> gains, std::span<double> mirrored) {
  if (tile.targets.components() > 1) return run_kernel<T, true, kMirror>(tile, gains, mirrored);
  run_kernel<T, false, kMirror>(tile, gains, mirrored);
}

void in_double(const Tile<double>& tile, std::span<double> gains) {
  run_kernel<double, false>(tile, gains, {});
}

void in_float(const Tile<float>& tile, std::span<double> gains, std::span<double> mirrored) {
  if (mirrored.empty()) return run_kernel<float, false>(tile, gains, {});
  run_kernel<float, true>(tile, gains, mirrored);
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(in_double);
HWY_EXPORT(in_float);

void screened_gains(const Tile<double>& tile, std::span<double> gains) {
  HWY_DYNAMIC_DISPATCH(in_double)(tile, gains);
}

void screened_bounds(const Tile<float>& tile, std::span<double> gains, std::span<double> mirrored) {
  HWY_DYNAMIC_DISPATCH(in_float)(tile, gains, mirrored);
}

}  // namespace prospect
#endif
