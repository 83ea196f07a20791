#include "gp/tiles.hpp"

#include <array>
#include <bit>

#include "core/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gp/tiles.cpp"
#include <hwy/foreach_target.h>
// Only after that:
#include <hwy/contrib/math/math-inl.h>

#include "core/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

/// Where a block lies: at these first points of two sets.
template <class T>
struct Corner {
  const Points<T>& a;
  Index row;
  const Points<T>& b;
  Index column;
  const T* a_half_norms = nullptr;
  const T* b_half_norms = nullptr;
};

/// Sets the block to r^2 / 2. In double precision it is from differences, which is accurate however
/// far out the rows lie. In single it is |x|^2 / 2 + |q|^2 / 2 - x . q: half the work, for the
/// error in narrowing_error().
template <class T>
HWY_INLINE void half_squares(Block<T>& block, const Corner<T>& at) {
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

/// Out of line, so that the block of the other kernels stays in its registers.
template <class T>
HWY_NOINLINE void tanimoto(const Corner<T>& at, T* similarities) {
  using B = Block<T>;
  for (Index i = 0; i < std::min(B::kRows, at.a.size() - at.row); ++i) {
    const std::uint64_t* x = at.a.bits[at.row + i];
    for (Index j = 0; j < std::min(B::kColumns, at.b.size() - at.column); ++j) {
      const std::uint64_t* y = at.b.bits[at.column + j];
      Index both = 0;
      for (Index word = 1; word < at.a.bits.cols(); ++word)
        both += __builtin_popcountll(x[word] & y[word]);
      const Index either = static_cast<Index>(x[0] + y[0]) - both;
      similarities[i * B::kColumns + j] =
          either > 0 ? static_cast<T>(both) / static_cast<T>(either) : 1;
    }
  }
}

/// Sets the block to k, or with `kSlope` to -2 dk / d(r^2).
template <bool kSlope, class T>
HWY_INLINE void prior_block(Block<T>& block, const Prior& prior, const Corner<T>& at) {
  using B = Block<T>;
  using V = typename B::V;
  const typename B::Tag tag;
  const auto constant = [&](double value) HWY_ATTR { return hn::Set(tag, static_cast<T>(value)); };
  const auto finish = [&, nu = constant(prior.signal_variance),
                       offset = constant(kSlope ? 0 : prior.offset_variance)](V g)
                          HWY_ATTR { return hn::MulAdd(nu, g, offset); };
  if (prior.kernel == Kernel::kTanimoto) {
    HWY_ALIGN std::array<T, B::kRows * B::kColumns> g{};
    if (!kSlope) tanimoto(at, g.data());
    block.update([&](Index i, Index j, V)
                     HWY_ATTR { return finish(hn::Load(tag, &g[i * B::kColumns + j])); });
    return;
  }
  half_squares(block, at);
  if (prior.kernel == Kernel::kSquaredExponential) {
    block.update([&](Index, Index, V half)
                     HWY_ATTR { return finish(hn::Exp(tag, hn::Neg(half))); });
    return;
  }
  // Both Matern kernels, and their slopes, are a quadratic in s times exp(-s).
  const bool rougher = prior.kernel == Kernel::kMatern32;
  using Quadratic = std::array<double, 3>;
  const Quadratic value = {1, 1, rougher ? 0 : 1.0 / 3};
  const Quadratic c = !kSlope   ? value
                      : rougher ? Quadratic{3, 0, 0}
                                : Quadratic{5.0 / 3, 5.0 / 3, 0};
  block.update([&](Index, Index, V half) HWY_ATTR {
    const V s = hn::Sqrt(half * constant(rougher ? 6 : 10));
    const V quadratic =
        hn::MulAdd(hn::MulAdd(constant(c[2]), s, constant(c[1])), s, constant(c[0]));
    return finish(quadratic * hn::Exp(tag, hn::Neg(s)));
  });
}

void fill_covariance(const Prior& prior, const Points<double>& a, const Points<double>& b,
                     bool slope, Grid<double>& k) {
  using B = Block<double>;
  for (Index column = 0; column < b.size(); column += B::kColumns) {
    for (Index row = 0; row < a.size(); row += B::kRows) {
      B block{};
      if (slope) {
        prior_block<true>(block, prior, {a, row, b, column});
      } else {
        prior_block<false>(block, prior, {a, row, b, column});
      }
      block.store(k[row] + column, k.stride());
    }
  }
}

template <class T>
void fill_correlation(const Prior& prior, const Panel<T>& a, Index first, Index count,
                      const Panel<T>& b, Grid<T>& tile) {
  using B = Block<T>;
  using V = typename B::V;
  const typename B::Tag tag;
  // The strip of b stays in the first-level cache while the rows of a pass over it.
  for (Index column = 0; column < b.inputs.size(); column += B::kColumns) {
    for (Index row = first; row < first + count; row += B::kRows) {
      B block{};
      prior_block<false>(block, prior,
                         {a.inputs, row, b.inputs, column, a.terms[PanelTerm::kHalfNorm],
                          b.terms[PanelTerm::kHalfNorm]});
      if (a.whitened.rows() > 0) {
        block.accumulate(a.whitened[0] + row, a.whitened.stride(), b.whitened[0] + column,
                         b.whitened.stride(), a.whitened.rows(),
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

void fill_float(const Prior& prior, const Panel<float>& a, Index first, Index count,
                const Panel<float>& b, Grid<float>& tile) {
  fill_correlation(prior, a, first, count, b, tile);
}

void fill_double(const Prior& prior, const Panel<double>& a, Index first, Index count,
                 const Panel<double>& b, Grid<double>& tile) {
  fill_correlation(prior, a, first, count, b, tile);
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(fill_covariance);
HWY_EXPORT(fill_float);
HWY_EXPORT(fill_double);

Points<double> to_points(const Prior& prior, const Vector& centre, const Matrix& table,
                         std::span<const Index> rows) {
  const Index count = std::ssize(rows);
  if (prior.kernel == Kernel::kTanimoto) {
    Grid<std::uint64_t> bits(count, 1 + divide_up(table.cols(), 64));
    for (Index j = 0; j < count; ++j) {
      const double* x = &table(rows[j], 0);
      for (Index first = 0; first < table.cols(); first += 64) {
        std::uint64_t word = 0;
        for (Index i = std::min(first + 64, table.cols()) - 1; i >= first; --i)
          word = 2 * word + (x[i] > 0.5 ? 1 : 0);
        bits[j][1 + first / 64] = word;
        bits[j][0] += std::popcount(word);
      }
    }
    return {{0, count}, std::move(bits)};
  }
  const Index features = table.cols();
  const Vector inverse = prior.length_scale.cwiseInverse();
  Grid<double> scaled(features + prior.axes.rows(), count);
  for (Index j = 0; j < count; ++j) {
    for (Index i = 0; i < features; ++i)
      scaled[i][j] = (table(rows[j], i) - centre[i]) * inverse[i];
  }
  if (const Matrix& axes = prior.axes; axes.rows() > 0) {
    Grid<double> along(axes.rows(), count);
    add_product(to_grid(prior.length_scale.asDiagonal() * axes.transpose()), scaled, features,
                along);
    scaled.view().bottomRows(axes.rows()) = along.view();
  }
  return {std::move(scaled), {}};
}

Grid<double> covariance(const Prior& prior, const Points<double>& a, const Points<double>& b) {
  Grid<double> k(a.size(), b.size());
  HWY_DYNAMIC_DISPATCH(fill_covariance)(prior, a, b, false, k);
  return k;
}

Grid<double> covariance_slope(const Prior& prior, const Points<double>& a,
                              const Points<double>& b) {
  Grid<double> slope(a.size(), b.size());
  HWY_DYNAMIC_DISPATCH(fill_covariance)(prior, a, b, true, slope);
  return slope;
}

void correlation_tile(const Prior& prior, const Panel<float>& a, Index first, Index count,
                      const Panel<float>& b, Grid<float>& tile) {
  HWY_DYNAMIC_DISPATCH(fill_float)(prior, a, first, count, b, tile);
}

void correlation_tile(const Prior& prior, const Panel<double>& a, Index first, Index count,
                      const Panel<double>& b, Grid<double>& tile) {
  HWY_DYNAMIC_DISPATCH(fill_double)(prior, a, first, count, b, tile);
}

Panel<float> narrow(const Panel<double>& panel) {
  Panel<float> narrowed{{panel.inputs.scaled.cast<float>(), panel.inputs.bits},
                        panel.whitened.cast<float>(),
                        panel.terms.cast<float>()};
  // Nothing may overflow. The error of a row this far out says that its rho is unknown anyway.
  constexpr float kFar = 1e15F;
  auto scaled = narrowed.inputs.scaled.view();
  scaled = scaled.cwiseMax(-kFar).cwiseMin(kFar);
  narrowed.terms.view() = narrowed.terms.view().cwiseMin(kFar * kFar);
  return narrowed;
}

// With eps the unit roundoff, a sum of N products is off by at most N eps times the sum of their
// sizes. r^2 / 2 is so off by (d + 4) eps (|x| |q| + |x|^2 / 2 + |q|^2 / 2), and as
// k (|x| - |q|)^2 / 2 <= nu / e, k is off by (d + 4) eps nu (2 |x| |q| + 1); a Matern kernel is up
// to three times as steep. The sum with V_x . V_q adds (n + 8) eps 2 k(x, x). Cauchy-Schwarz splits
// a + b |x| |q| into a factor for each row.
Vector narrowing_error(const Prior& prior, const Panel<double>& panel) {
  constexpr double kEps = 0x1p-24;
  const double steepness = prior.kernel == Kernel::kSquaredExponential ? 1 : 3;
  const double exponent =
      steepness * static_cast<double>(panel.inputs.scaled.rows() + 4) * prior.signal_variance;
  const double sum = static_cast<double>(panel.whitened.rows() + 8) * 2 * prior.variance();
  const auto terms = panel.terms.view().array();
  const Vector u = (kEps * (sum + exponent * (1 + 4 * terms.row(PanelTerm::kHalfNorm)))).sqrt() *
                   terms.row(PanelTerm::kScale);
  return u.cwiseMin(1e5);  // Enough for u_x u_q to cover all of rho's error, and safe to cube.
}

}  // namespace prospect
#endif
