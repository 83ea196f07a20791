#include "numerics/exponential.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/exponential.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must come after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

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

HWY_EXPORT(exponentiate_row);
HWY_EXPORT(fill_gaussian_logs);

void exponentiate(PaddedMatrix<double>& matrix, Index row, double shift) {
  HWY_DYNAMIC_DISPATCH(exponentiate_row)(matrix[row], matrix.cols(), shift);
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
