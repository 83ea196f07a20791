#include "gp/tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gp/tiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "core/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

/// Sets the block to -r^2 / 2 from differences, which is accurate however far out the rows lie.
HWY_INLINE void exponents(Block<double>& block, const Grid<double>& a, Index row,
                          const Grid<double>& b, Index column) {
  using V = Block<double>::V;
  const Block<double>::Tag tag;
  block.update([&](Index, Index, V) HWY_ATTR { return hn::Zero(tag); });
  block.accumulate(a[0] + row, a.stride(), b[0] + column, b.stride(), a.rows(),
                   [](V x, V y, V sum) HWY_ATTR { return hn::MulAdd(x - y, x - y, sum); });
  block.update([&](Index, Index, V sum) HWY_ATTR { return sum * hn::Set(tag, -0.5); });
}

HWY_INLINE void exponents(Block<double>& block, const Panel<double>& a, Index row,
                          const Panel<double>& b, Index column) {
  exponents(block, a.inputs, row, b.inputs, column);
}

/// The same as x . q - |x|^2 / 2 - |q|^2 / 2: half the work, for the error in narrowing_error().
HWY_INLINE void exponents(Block<float>& block, const Panel<float>& a, Index row,
                          const Panel<float>& b, Index column) {
  using V = Block<float>::V;
  const Block<float>::Tag tag;
  const float* a_norm = a.terms[PanelTerm::kHalfNorm] + row;
  const float* b_norm = b.terms[PanelTerm::kHalfNorm] + column;
  block.update([&](Index i, Index j, V)
                   HWY_ATTR { return hn::Set(tag, -a_norm[i]) - hn::Load(tag, b_norm + j); });
  block.accumulate(a.inputs[0] + row, a.inputs.stride(), b.inputs[0] + column, b.inputs.stride(),
                   a.inputs.rows(), [](V x, V y, V sum) HWY_ATTR { return hn::MulAdd(x, y, sum); });
}

/// Turns -r^2 / 2 into k.
template <class T>
HWY_INLINE void apply_kernel(Block<T>& block, const Prior& prior) {
  using V = typename Block<T>::V;
  const typename Block<T>::Tag tag;
  const V variance = hn::Set(tag, static_cast<T>(prior.signal_variance));
  const V offset = hn::Set(tag, static_cast<T>(prior.offset_variance));
  block.update([&](Index, Index, V exponent) HWY_ATTR {
    return hn::MulAdd(variance, hn::Exp(tag, hn::Min(exponent, hn::Zero(tag))), offset);
  });
}

void fill_covariance(const Prior& prior, const Grid<double>& a, const Grid<double>& b,
                     Grid<double>& k) {
  using B = Block<double>;
  for (Index column = 0; column < b.cols(); column += B::kColumns) {
    for (Index row = 0; row < a.cols(); row += B::kRows) {
      B block{};
      exponents(block, a, row, b, column);
      apply_kernel(block, prior);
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
  for (Index column = 0; column < b.terms.cols(); column += B::kColumns) {
    for (Index row = first; row < first + count; row += B::kRows) {
      B block{};
      exponents(block, a, row, b, column);
      apply_kernel(block, prior);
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

Grid<double> scaled_inputs(const Prior& prior, const Vector& centre, const Matrix& table,
                           std::span<const Index> rows) {
  const Vector inverse = prior.length_scale.cwiseInverse();
  Grid<double> inputs(table.cols(), std::ssize(rows));
  for (Index j = 0; j < inputs.cols(); ++j) {
    for (Index i = 0; i < inputs.rows(); ++i) {
      inputs[i][j] = (table(rows[j], i) - centre[i]) * inverse[i];
    }
  }
  return inputs;
}

Grid<double> covariance(const Prior& prior, const Grid<double>& a, const Grid<double>& b) {
  Grid<double> k(a.cols(), b.cols());
  HWY_DYNAMIC_DISPATCH(fill_covariance)(prior, a, b, k);
  return k;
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
  Panel<float> narrowed{panel.inputs.cast<float>(), panel.whitened.cast<float>(),
                        panel.terms.cast<float>()};
  // Nothing may overflow. The error of a row this far out says that its rho is unknown anyway.
  constexpr float kFar = 1e15F;
  narrowed.inputs.view() = narrowed.inputs.view().cwiseMax(-kFar).cwiseMin(kFar);
  narrowed.terms.view() = narrowed.terms.view().cwiseMin(kFar * kFar);
  return narrowed;
}

// With eps the unit roundoff, a sum of N products is off by at most N eps times the sum of their
// sizes. The exponent is so off by (d + 4) eps (|x| |q| + |x|^2 / 2 + |q|^2 / 2), and as
// k (|x| - |q|)^2 / 2 <= nu / e, k is off by (d + 4) eps nu (2 |x| |q| + 1). The sum with V_x . V_q
// adds (n + 8) eps 2 k(x, x). Cauchy-Schwarz splits a + b |x| |q| into a factor for each row.
Vector narrowing_error(const Prior& prior, const Panel<double>& panel) {
  constexpr double kEps = 0x1p-24;
  const double exponent = static_cast<double>(panel.inputs.rows() + 4) * prior.signal_variance;
  const double sum = static_cast<double>(panel.whitened.rows() + 8) * 2 * prior.variance();
  const auto terms = panel.terms.view().array();
  const Vector u = (kEps * (sum + exponent * (1 + 4 * terms.row(PanelTerm::kHalfNorm)))).sqrt() *
                   terms.row(PanelTerm::kScale);
  return u.cwiseMin(1e5);  // Enough for u_x u_q to cover all of rho's error, and safe to cube.
}

}  // namespace prospect
#endif
