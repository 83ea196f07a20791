#include "numerics/product.hpp"

#include <algorithm>

#include "base/stop.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/product.cpp"
#include <hwy/foreach_target.h>
// Only after that:
#include <hwy/contrib/math/math-inl.h>

#include "numerics/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

constexpr Index kStripRows = 128;  // Rows of b whose strip stays in the first-level cache.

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

void exponentiate_row(double* row, Index count, double shift) {
  const hn::ScalableTag<double> tag;
  for (Index i = 0; i < count; i += hn::MaxLanes(tag)) {
    const auto x = hn::Load(tag, row + i) - hn::Set(tag, shift);
    const auto kept = hn::And(hn::FirstN(tag, count - i), x > hn::Set(tag, -700));
    hn::Store(hn::IfThenElseZero(kept, hn::Exp(tag, hn::IfThenElseZero(kept, x))), tag, row + i);
  }
}

void fill_gaussian_logs(std::span<const double> x, const double* points, double peak,
                        std::span<double> out) {
  const Index count = std::ssize(out);
  Index i = 0;
  const auto fill = [&](auto tag) HWY_ATTR {
    for (const Index lanes = hn::MaxLanes(tag); i + lanes <= count; i += lanes) {
      auto sum = hn::Zero(tag);
      for (Index j = 0; j < std::ssize(x); ++j) {
        const auto gap = hn::LoadU(tag, points + j * count + i) - hn::Set(tag, x[j]);
        sum = hn::MulAdd(gap, gap, sum);
      }
      hn::StoreU(hn::NegMulAdd(sum, hn::Set(tag, 0.5), hn::Set(tag, peak)), tag, &out[i]);
    }
  };
  fill(hn::ScalableTag<double>());
  fill(hn::CappedTag<double, 1>());
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(add_blocks);
HWY_EXPORT(multiply_blocks);
HWY_EXPORT(exponentiate_row);
HWY_EXPORT(fill_gaussian_logs);

void add_product(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b, Index depth,
                 PaddedMatrix<double>& c, Fill fill, Index from) {
  HWY_DYNAMIC_DISPATCH(add_blocks)(a, b, depth, c, fill, from);
}

PaddedMatrix<double> product(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                             Fill fill) {
  PaddedMatrix<double> c(a.cols(), b.cols());
  add_product(a, b, a.rows(), c, fill);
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

void exponentiate(PaddedMatrix<double>& grid, Index row, double shift) {
  HWY_DYNAMIC_DISPATCH(exponentiate_row)(grid[row], grid.cols(), shift);
}

PaddedMatrix<double> softmax_columns(PaddedMatrix<double> logits) {
  auto x = logits.view();
  Eigen::RowVectorXd most = x.row(0);
  for (const auto& line : x.rowwise()) most = most.cwiseMax(line);
  Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(x.cols());
  for (Index i = 0; i < x.rows(); ++i) {
    x.row(i) -= most;
    exponentiate(logits, i, 0);
    sums += x.row(i);
  }
  x.array().rowwise() /= sums.array();
  return logits;
}

void gaussian_logs(std::span<const double> x, const double* points, double peak,
                   std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(fill_gaussian_logs)(x, points, peak, out);
}

}  // namespace prospect
#endif
