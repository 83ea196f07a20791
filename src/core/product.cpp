#include "core/product.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/product.cpp"
#include <hwy/foreach_target.h>

#include "core/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

void add_blocks(const Grid<double>& a, const Grid<double>& b, Index depth, Grid<double>& c,
                Fill fill, Index from) {
  using B = Block<double>;
  constexpr Index kSlab = 128;  // Rows of b whose strip stays in the first-level cache.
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

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(add_blocks);

void add_product(const Grid<double>& a, const Grid<double>& b, Index depth, Grid<double>& c,
                 Fill fill, Index from) {
  HWY_DYNAMIC_DISPATCH(add_blocks)(a, b, depth, c, fill, from);
}

Grid<double> product(const Grid<double>& a, const Grid<double>& b, Fill fill) {
  Grid<double> c(a.cols(), b.cols());
  add_product(a, b, a.rows(), c, fill);
  return c;
}

}  // namespace prospect
#endif
