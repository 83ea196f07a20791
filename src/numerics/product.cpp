#include "numerics/product.hpp"

#include <algorithm>

#include "base/stop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/product.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must come after foreach_target.h.
#include "numerics/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

/// This many rows of b, in one block's columns, stay in the first-level cache.
constexpr Index kStripRows = 128;

void add_blocks(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b, Index depth,
                PaddedMatrix<double>& c, Fill fill, Index from) {
  using B = Block<double>;
  const B::Tag tag;
  for (Index top = 0; top < depth; top += kStripRows) {
    for (Index column = 0; column < c.cols(); column += B::kColumns) {
      if (c.rows() > kStripRows) throw_if_stopped();
      for (Index row = from - from % B::kRows; row < c.rows(); row += B::kRows) {
        const Index end = fill == Fill::kUpperTriangle ? std::min(depth, row + B::kRows) : depth;
        if (fill == Fill::kSymmetric && row >= column + B::kColumns) break;
        if (end <= top) continue;
        B block;
        block.update([&](Index i, Index j, B::V)
                         HWY_ATTR { return hn::Load(tag, c[row + i] + column + j); });
        block.accumulate(a[top] + row, a.stride(), b[top] + column, b.stride(),
                         std::min(kStripRows, end - top),
                         [](B::V x, B::V y, B::V sum) HWY_ATTR { return hn::MulAdd(x, y, sum); });
        block.store(c[row] + column, c.stride());
      }
    }
  }
}

void multiply_blocks(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                     PaddedMatrix<double>& c, Fill fill) {
  using B = Block<double>;
  const B::Tag tag;
  for (Index top = 0; top < a.cols(); top += kStripRows) {
    for (Index column = 0; column < c.cols(); column += B::kColumns) {
      for (Index row = 0; row < c.rows(); row += B::kRows) {
        if (fill == Fill::kUpperTriangle && row >= top + kStripRows) break;
        B block;
        block.update([&](Index i, Index j, B::V)
                         HWY_ATTR { return hn::Load(tag, c[row + i] + column + j); });
        block.accumulate(
            a[row] + top, 1, b[top] + column, b.stride(), std::min(kStripRows, a.cols() - top),
            [](B::V x, B::V y, B::V sum) HWY_ATTR { return hn::MulAdd(x, y, sum); }, a.stride());
        block.store(c[row] + column, c.stride());
      }
    }
  }
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(add_blocks);
HWY_EXPORT(multiply_blocks);

void add_transposed_product(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                            Index depth, PaddedMatrix<double>& c, Fill fill, Index from) {
  HWY_DYNAMIC_DISPATCH(add_blocks)(a, b, depth, c, fill, from);
}

PaddedMatrix<double> transposed_product(const PaddedMatrix<double>& a,
                                        const PaddedMatrix<double>& b, Fill fill) {
  PaddedMatrix<double> c(a.cols(), b.cols());
  add_transposed_product(a, b, a.rows(), c, fill);
  return c;
}

Vector column_norms(const PaddedMatrix<double>& a) {
  Vector norms = Vector::Zero(a.cols());
  for (Index i = 0; i < a.rows(); ++i) norms += a.view().row(i).transpose().cwiseAbs2();
  return norms;
}

PaddedMatrix<double> multiply(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                              Fill fill) {
  PaddedMatrix<double> c(a.rows(), b.cols());
  HWY_DYNAMIC_DISPATCH(multiply_blocks)(a, b, c, fill);
  return c;
}

}  // namespace prospect
#endif
