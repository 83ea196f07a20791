#include "gp/tiles.hpp"

#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gp/tiles.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must come after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "numerics/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

/// The place of a block in a tile. It starts at point `row` of `a` and point `column` of `b`. Only
/// single precision reads the half norms.
template <class T>
struct BlockOrigin {
  const Points<T>& a;
  Index row;
  const Points<T>& b;
  Index column;
  const T* a_half_norms = nullptr;
  const T* b_half_norms = nullptr;
};

/// Sets the block to r^2 / 2. Double precision sums squared differences, which is accurate
/// however far out the rows lie. Single precision uses |x|^2 / 2 + |q|^2 / 2 - x . q, which is half
/// the work, and has the error that narrowing_error() bounds.
template <class T>
HWY_INLINE void half_squared_distances(Block<T>& block, const BlockOrigin<T>& at) {
  using V = typename Block<T>::V;
  const typename Block<T>::Tag tag;
  const auto accumulate = [&](auto step) HWY_ATTR {
    block.accumulate(at.a.scaled[0] + at.row, at.a.scaled.stride(), at.b.scaled[0] + at.column,
                     at.b.scaled.stride(), at.a.scaled.rows(), step);
  };
  if constexpr (sizeof(T) == sizeof(double)) {
    block.update([&](Index, Index, V) HWY_ATTR { return hn::Zero(tag); });
    accumulate([](V x, V y, V sum) HWY_ATTR { return hn::MulAdd(x - y, x - y, sum); });
    block.update([&](Index, Index, V sum) HWY_ATTR { return sum * hn::Set(tag, 0.5); });
  } else {
    block.update([&](Index i, Index j, V) HWY_ATTR {
      return hn::Set(tag, at.a_half_norms[at.row + i]) +
             hn::Load(tag, at.b_half_norms + at.column + j);
    });
    accumulate([](V x, V y, V sum) HWY_ATTR { return hn::NegMulAdd(x, y, sum); });
    block.update([&](Index, Index, V sum) HWY_ATTR { return hn::Max(sum, hn::Zero(tag)); });
  }
}

/// Returns exp(-x) for x >= 0. In single precision it is 2^n times a polynomial in the rest, good
/// to 3e-7 and never under 2^-125: half the operations of the library's, whose further care nothing
/// here needs.
template <class V>
HWY_INLINE V exp_minus(V x) {
  const hn::DFromV<V> tag;
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(double)) {
    return hn::Exp(tag, hn::Neg(x));
  } else {
    const hn::RebindToSigned<decltype(tag)> whole;
    const V shift = hn::Set(tag, 0x1.8p23F);  // Adding it leaves a rounded n in the low bits.
    const V power = hn::Max(x * hn::Set(tag, -std::numbers::log2e_v<float>), hn::Set(tag, -125));
    const V n = power + shift;
    const V rest = power - (n - shift);
    V value = hn::Set(tag, 0.00132764715F);  // The minimax quintic for 2^rest on [-1/2, 1/2].
    for (const float c : {0.00967554133F, 0.0555071327F, 0.240221197F, 0.693146967F, 1.00000007F}) {
      value = hn::MulAdd(value, rest, hn::Set(tag, c));
    }
    return hn::BitCast(tag, hn::BitCast(whole, value) + hn::ShiftLeft<23>(hn::BitCast(whole, n)));
  }
}

/// Writes one block of the Tanimoto shape to `similarities`, which must start as zeros. Each bit
/// that a point of `a` has set adds its plane of `b`, so sparse fingerprints cost little. It is out
/// of line, so that the block of the other kernels stays in its registers.
template <class T>
HWY_NOINLINE void tanimoto(const BlockOrigin<T>& at, T linear, T* similarities) {
  using B = Block<T>;
  const typename B::Tag tag;
  const hn::Rebind<std::int32_t, decltype(tag)> wholes;
  const hn::Rebind<std::uint8_t, decltype(tag)> narrow_bytes;
  const hn::CappedTag<std::uint8_t, B::kColumns> bytes;
  const auto to_number = [&](auto counts) HWY_ATTR {
    if constexpr (sizeof(T) == sizeof(double)) {
      return hn::PromoteTo(tag, counts);
    } else {
      return hn::ConvertTo(tag, counts);
    }
  };
  const std::int32_t* b_starts = &at.b.starts[at.column];
  const std::uint8_t* planes = at.b.planes[0] + at.column;
  const Index stride = at.b.planes.stride();
  for (Index i = 0; i < std::min(B::kRows, at.a.size() - at.row); ++i) {
    const std::int32_t first = at.a.starts[at.row + i];
    const std::int32_t end = at.a.starts[at.row + i + 1];
    T* both = similarities + i * B::kColumns;
    for (std::int32_t from = first; from < end; from += 255) {  // No byte may overflow.
      HWY_ALIGN std::array<std::uint8_t, B::kColumns> counts{};
      for (Index j = 0; j < B::kColumns; j += hn::MaxLanes(bytes)) {
        auto sum = hn::Zero(bytes);
        for (const std::int32_t bit : std::span(&at.a.set_bits[from], std::min(255, end - from))) {
          sum += hn::Load(bytes, planes + bit * stride + j);
        }
        hn::Store(sum, bytes, &counts[j]);
      }
      for (Index j = 0; j < B::kColumns; j += B::kLanes) {
        const auto more = to_number(hn::PromoteTo(wholes, hn::Load(narrow_bytes, &counts[j])));
        hn::Store(hn::Load(tag, both + j) + more, tag, both + j);
      }
    }
    for (Index j = 0; j < B::kColumns; j += B::kLanes) {
      const auto set = hn::LoadU(wholes, b_starts + j + 1) - hn::LoadU(wholes, b_starts + j) +
                       hn::Set(wholes, end - first);
      const auto common = hn::Load(tag, both + j);
      const auto either = to_number(set) - common;
      const auto one = hn::Set(tag, 1);  // Two empty rows are equal.
      const auto share = hn::IfThenElse(either < one, one, common / hn::Max(either, one));
      hn::Store(hn::MulAdd(hn::Set(tag, linear), common, share), tag, both + j);
    }
  }
}

// Each shape sets the block to finish(g), or with `kSlope` to finish(-2 dg / d(r^2)).

template <bool kSlope, class T, class Finish>
HWY_INLINE void shape_block(SquaredExponential, Block<T>& block, const BlockOrigin<T>& at,
                            Finish finish) {
  half_squared_distances(block, at);
  block.update([&](Index, Index, typename Block<T>::V half)
                   HWY_ATTR { return finish(exp_minus(half)); });
}

/// Both Matern kernels, and their slopes, are a quadratic in s times exp(-s).
template <bool kSlope, int kTwiceOrder, class T, class Finish>
HWY_INLINE void shape_block(Matern<kTwiceOrder>, Block<T>& block, const BlockOrigin<T>& at,
                            Finish finish) {
  using V = typename Block<T>::V;
  using Quadratic = std::array<double, 3>;
  constexpr Quadratic kValue = {1, 1, kTwiceOrder == 3 ? 0 : 1.0 / 3};
  constexpr Quadratic kSlopes =
      kTwiceOrder == 3 ? Quadratic{3, 0, 0} : Quadratic{5.0 / 3, 5.0 / 3, 0};
  const auto constant = [](double value) HWY_ATTR {
    return hn::Set(typename Block<T>::Tag(), static_cast<T>(value));
  };
  const Quadratic c = kSlope ? kSlopes : kValue;
  half_squared_distances(block, at);
  block.update([&](Index, Index, V half) HWY_ATTR {
    const V s = hn::Sqrt(half * constant(2 * kTwiceOrder));
    const V quadratic =
        hn::MulAdd(hn::MulAdd(constant(c[2]), s, constant(c[1])), s, constant(c[0]));
    return finish(quadratic * exp_minus(s));
  });
}

template <bool kSlope, class T, class Finish>
HWY_INLINE void shape_block(Tanimoto shape, Block<T>& block, const BlockOrigin<T>& at,
                            Finish finish) {
  using B = Block<T>;
  HWY_ALIGN std::array<T, B::kRows * B::kColumns> g{};
  if (!kSlope) tanimoto(at, static_cast<T>(shape.linear), g.data());
  block.update([&](Index i, Index j, typename B::V) HWY_ATTR {
    return finish(hn::Load(typename B::Tag(), &g[i * B::kColumns + j]));
  });
}

/// The slope of the Laplace shape is -dg / dr, which equals g.
template <bool kSlope, class T, class Finish>
HWY_INLINE void shape_block(Laplace, Block<T>& block, const BlockOrigin<T>& at, Finish finish) {
  using V = typename Block<T>::V;
  block.update([](Index, Index, V) HWY_ATTR { return hn::Zero(typename Block<T>::Tag()); });
  block.accumulate(at.a.scaled[0] + at.row, at.a.scaled.stride(), at.b.scaled[0] + at.column,
                   at.b.scaled.stride(), at.a.scaled.rows(),
                   [](V x, V y, V sum) HWY_ATTR { return sum + hn::Abs(x - y); });
  block.update([&](Index, Index, V r) HWY_ATTR { return finish(exp_minus(r)); });
}

/// Sets the block to k, or with `kSlope` to -2 dk / d(r^2). S is the covariance's shape.
template <class S, bool kSlope, class T>
HWY_INLINE void prior_block(Block<T>& block, const Covariance& k, const BlockOrigin<T>& at) {
  const typename Block<T>::Tag tag;
  const auto nu = hn::Set(tag, static_cast<T>(k.signal_variance));
  const auto offset = hn::Set(tag, static_cast<T>(kSlope ? 0 : k.offset_variance));
  shape_block<kSlope>(std::get<S>(k.shape), block, at,
                      [&](typename Block<T>::V g) HWY_ATTR { return hn::MulAdd(nu, g, offset); });
}

template <class S, bool kSlope>
HWY_NOINLINE void fill_prior(const Covariance& k, const Points<double>& a, const Points<double>& b,
                             PaddedMatrix<double>& tile) {
  using B = Block<double>;
  for (Index column = 0; column < b.size(); column += B::kColumns) {
    for (Index row = 0; row < a.size(); row += B::kRows) {
      B block{};
      prior_block<S, kSlope>(block, k, BlockOrigin<double>{a, row, b, column});
      block.store(tile[row] + column, tile.stride());
    }
  }
}

/// Sets the block to k between pairs. It is out of line, as tanimoto() is.
template <class S>
HWY_NOINLINE void pair_block(Block<double>& block, const Covariance& k,
                             const BlockOrigin<double>& at) {
  using B = Block<double>;
  const B::Tag tag;
  HWY_ALIGN std::array<double, B::kRows * B::kColumns> sum{};
  for (const auto& [a, a_sign] : items_of(at.a)) {
    for (const auto& [b, b_sign] : items_of(at.b)) {
      const B::V sign = hn::Set(tag, a_sign * b_sign);
      prior_block<S, false>(block, k, BlockOrigin<double>{*a, at.row, *b, at.column});
      block.update([&](Index i, Index j, B::V term) HWY_ATTR {
        return hn::MulAdd(sign, term, hn::Load(tag, &sum[i * B::kColumns + j]));
      });
      block.store(sum.data(), B::kColumns);
    }
  }
}

template <class S, bool kPairs, class T>
HWY_NOINLINE void fill_correlation(const Covariance& k, const Panel<T>& a, Index first, Index count,
                                   const Panel<T>& b, PaddedMatrix<T>& tile) {
  using B = Block<T>;
  using V = typename B::V;
  const typename B::Tag tag;
  // The strip of b stays in the first-level cache while the rows of a pass over it.
  for (Index column = 0; column < b.inputs.size(); column += B::kColumns) {
    for (Index row = first; row < first + count; row += B::kRows) {
      const BlockOrigin<T> at{a.inputs,
                              row,
                              b.inputs,
                              column,
                              a.terms[PanelTerm::kHalfNorm],
                              b.terms[PanelTerm::kHalfNorm]};
      B block{};
      if constexpr (kPairs) {
        pair_block<S>(block, k, at);
      } else {
        prior_block<S, false>(block, k, at);
      }
      if (a.factors.rows() > 0) {
        block.accumulate(a.factors[0] + row, a.factors.stride(), b.factors[0] + column,
                         b.factors.stride(), a.factors.rows(),
                         [](V x, V y, V sum) HWY_ATTR { return hn::NegMulAdd(x, y, sum); });
      }
      const T* a_scale = a.terms[PanelTerm::kScale] + row;
      const T* b_scale = b.terms[PanelTerm::kScale] + column;
      block.update([&](Index i, Index j, V c) HWY_ATTR {
        return c * hn::Set(tag, a_scale[i]) * hn::Load(tag, b_scale + j);
      });
      block.store(tile[row - first] + column, tile.stride());
    }
  }
}

// The shape is chosen here, once for a tile.

void fill_covariance(const Covariance& k, const Points<double>& a, const Points<double>& b,
                     bool slope, PaddedMatrix<double>& tile) {
  std::visit(
      [&]<class S>(S) { (slope ? fill_prior<S, true> : fill_prior<S, false>)(k, a, b, tile); },
      k.shape);
}

void fill_float(const Covariance& k, const Panel<float>& a, Index first, Index count,
                const Panel<float>& b, PaddedMatrix<float>& tile) {
  std::visit([&]<class S>(S) { fill_correlation<S, false>(k, a, first, count, b, tile); }, k.shape);
}

void fill_double(const Covariance& k, const Panel<double>& a, Index first, Index count,
                 const Panel<double>& b, PaddedMatrix<double>& tile) {
  std::visit(
      [&]<class S>(S) {
        (k.of_pairs ? fill_correlation<S, true, double>
                    : fill_correlation<S, false, double>)(k, a, first, count, b, tile);
      },
      k.shape);
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(fill_covariance);
HWY_EXPORT(fill_float);
HWY_EXPORT(fill_double);

PaddedMatrix<double> covariance_tile(const Covariance& k, const Points<double>& a,
                                     const Points<double>& b) {
  PaddedMatrix<double> tile(a.size(), b.size());
  if (!a.first && !b.first) {
    HWY_DYNAMIC_DISPATCH(fill_covariance)(k, a, b, false, tile);
    return tile;
  }
  PaddedMatrix<double> term = tile;
  for (const auto& [of_a, a_sign] : items_of(a)) {
    for (const auto& [of_b, b_sign] : items_of(b)) {
      HWY_DYNAMIC_DISPATCH(fill_covariance)(k, *of_a, *of_b, false, term);
      tile.view() += a_sign * b_sign * term.view();
    }
  }
  return tile;
}

PaddedMatrix<double> slope_tile(const Covariance& k, const Points<double>& a,
                                const Points<double>& b) {
  PaddedMatrix<double> slope(a.size(), b.size());
  HWY_DYNAMIC_DISPATCH(fill_covariance)(k, a, b, true, slope);
  return slope;
}

void correlation_tile(const Covariance& k, const Panel<float>& a, Index first, Index count,
                      const Panel<float>& b, PaddedMatrix<float>& tile) {
  HWY_DYNAMIC_DISPATCH(fill_float)(k, a, first, count, b, tile);
}

void correlation_tile(const Covariance& k, const Panel<double>& a, Index first, Index count,
                      const Panel<double>& b, PaddedMatrix<double>& tile) {
  HWY_DYNAMIC_DISPATCH(fill_double)(k, a, first, count, b, tile);
}

Panel<float> narrow(Panel<double> panel) {
  Points<double> wide = std::move(panel.inputs);
  Panel<float> narrowed{{wide.scaled.cast<float>(), std::move(wide.set_bits),
                         std::move(wide.starts), std::move(wide.planes)},
                        panel.factors.cast<float>(),
                        panel.terms.cast<float>()};
  // Nothing may overflow. The error of a row this far out says that its rho is unknown anyway.
  constexpr float kFar = 1e15F;
  auto scaled = narrowed.inputs.scaled.view();
  scaled = scaled.cwiseMax(-kFar).cwiseMin(kFar);
  narrowed.terms.view() = narrowed.terms.view().cwiseMin(kFar * kFar);
  return narrowed;
}

// With eps the unit roundoff, a sum of N products is off by at most N eps times the sum of their
// sizes. So r^2 / 2 is off by (d + 4) eps (|x| |q| + |x|^2 / 2 + |q|^2 / 2), and as
// k (|x| - |q|)^2 / 2 <= nu / e, k is off by (d + 4) eps nu (2 |x| |q| + 1); a Matern kernel is up
// to three times as steep. exp_minus() and the sum with F_x . F_q add (n + 12) eps 2 k(x, x).
// Cauchy-Schwarz splits a + b |x| |q| into a factor for each row. The L1 distance is off by
// eps ((d + 1) r + sqrt(d) (|x| + |q|)), and as r exp(-r) <= 1 / e, the same factors cover it.
Vector narrowing_error(const Covariance& k, const Panel<double>& panel) {
  constexpr double kEps = 0x1p-24;
  const double steepness = std::visit([](auto shape) { return shape.kSteepness; }, k.shape);
  const double exponent =
      steepness * static_cast<double>(panel.inputs.scaled.rows() + 4) * k.signal_variance;
  const auto terms = panel.terms.view().array();
  const auto sum =
      static_cast<double>(panel.factors.rows() + 12) * 2 *
      (k.largest_variance() + 2 * k.linear_variance() * terms.row(PanelTerm::kHalfNorm));
  const Vector u = (kEps * (sum + exponent * (1 + 4 * terms.row(PanelTerm::kHalfNorm)))).sqrt() *
                   terms.row(PanelTerm::kScale);
  return u.cwiseMin(1e5);  // Enough for u_x u_q to cover all of rho's error, and safe to cube.
}

}  // namespace prospect
#endif
