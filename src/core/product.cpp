#include "core/product.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/product.cpp"
#include <hwy/foreach_target.h>
// Only after that:
#include <hwy/contrib/math/math-inl.h>

#include "core/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

constexpr Index kSlab = 128;  // Rows of b whose strip stays in the first-level cache.

void add_blocks(const Grid<double>& a, const Grid<double>& b, Index depth, Grid<double>& c,
                Fill fill, Index from) {
  using B = Block<double>;

  const B::Tag tag;
  for (Index top = 0; top < depth; top += kSlab) {
    for (Index column = 0; column < c.cols(); column += B::kColumns) {
      for (Index row = from - from % B::kRows; row < c.rows(); row += B::kRows) {
        const Index end = fill == Fill::kFull ? depth : std::min(depth, row + B::kRows);
        if (end <= top) continue;
        B block;
        block.update([&](Index i, Index j, B::V)
                         HWY_ATTR { return hn::Load(tag, c[row + i] + column + j); });
        block.accumulate(a[top] + row, a.stride(), b[top] + column, b.stride(),
                         std::min(kSlab, end - top),
                         [](B::V x, B::V y, B::V sum) HWY_ATTR { return hn::MulAdd(x, y, sum); });
        block.store(c[row] + column, c.stride());
      }
    }
  }
}

void multiply_blocks(const Grid<double>& a, const Grid<double>& b, Grid<double>& c) {
  using B = Block<double>;
  const B::Tag tag;
  for (Index top = 0; top < a.cols(); top += kSlab) {
    for (Index column = 0; column < c.cols(); column += B::kColumns) {
      for (Index row = 0; row < c.rows(); row += B::kRows) {
        B block;
        block.update([&](Index i, Index j, B::V)
                         HWY_ATTR { return hn::Load(tag, c[row + i] + column + j); });
        block.accumulate(
            a[row] + top, 1, b[top] + column, b.stride(), std::min(kSlab, a.cols() - top),
            [](B::V x, B::V y, B::V sum) HWY_ATTR { return hn::MulAdd(x, y, sum); }, a.stride());
        block.store(c[row] + column, c.stride());
      }
    }
  }
}

void exponentiate_row(double* row, Index count, double shift) {
  const hn::ScalableTag<double> tag;
  for (Index i = 0; i < count; i += hn::MaxLanes(tag)) {
    const auto x = hn::Load(tag, row + i) - hn::Set(tag, shift);
    const auto kept = hn::And(hn::FirstN(tag, count - i), x > hn::Set(tag, -700));
    hn::Store(hn::IfThenElseZero(kept, hn::Exp(tag, hn::IfThenElseZero(kept, x))), tag, row + i);
  }
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(add_blocks);
HWY_EXPORT(multiply_blocks);
HWY_EXPORT(exponentiate_row);

void add_product(const Grid<double>& a, const Grid<double>& b, Index depth, Grid<double>& c,
                 Fill fill, Index from) {
  HWY_DYNAMIC_DISPATCH(add_blocks)(a, b, depth, c, fill, from);
}

Grid<double> product(const Grid<double>& a, const Grid<double>& b, Fill fill) {
  Grid<double> c(a.cols(), b.cols());
  add_product(a, b, a.rows(), c, fill);
  return c;
}

Grid<double> multiply(const Grid<double>& a, const Grid<double>& b) {
  Grid<double> c(a.rows(), b.cols());
  HWY_DYNAMIC_DISPATCH(multiply_blocks)(a, b, c);
  return c;
}

void exponentiate(Grid<double>& grid, Index row, double shift) {
  HWY_DYNAMIC_DISPATCH(exponentiate_row)(grid[row], grid.cols(), shift);
}

}  // namespace prospect
#endif
