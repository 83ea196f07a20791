// The register block under every tuned product. It is compiled once for each instruction set, and
// so has Highway's toggling guard.
#if defined(PROSPECT_NUMERICS_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PROSPECT_NUMERICS_BLOCK_INL
#undef PROSPECT_NUMERICS_BLOCK_INL
#else
#define PROSPECT_NUMERICS_BLOCK_INL
#endif

#include <hwy/highway.h>

#include "base/basics.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// kRows x kColumns sums, held in registers. Each sum runs through its terms in order, so its
/// value does not depend on its place in the block: equal rows get equal bits.
template <class T>
struct Block {
  using Tag = hn::ScalableTag<T>;
  using V = hn::Vec<Tag>;

  static constexpr Index kLanes = hn::MaxLanes(Tag());
  static constexpr Index kRows = 4;
  static constexpr Index kVectors = kLanes * sizeof(T) >= 64 ? 4 : 2;  // Half of the registers.
  static constexpr Index kColumns = kVectors * kLanes;

  V sums[kRows][kVectors];  // NOLINT(*-avoid-c-arrays): std::array drops vector attributes.

  /// Sets sum = f(i, j, sum) for the vector at each row i and first column j.
  template <class F>
  HWY_INLINE void update(F f) {
#pragma GCC unroll 4
    for (Index i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
      for (Index j = 0; j < kVectors; ++j) sums[i][j] = f(i, j * kLanes, sums[i][j]);
    }
  }

  /// Sets sum(i, j) = step(a[k][i], b[k][j], sum(i, j)) for each k below `depth`. The entry
  /// a[k][i] is read from a[k * a_stride + i * a_step].
  template <class Step>
  HWY_INLINE void accumulate(const T* a, Index a_stride, const T* b, Index b_stride, Index depth,
                             Step step, Index a_step = 1) {
    for (Index k = 0; k < depth; ++k, a += a_stride, b += b_stride) {
      update([&](Index i, Index j, V sum) HWY_ATTR {
        return step(hn::Set(Tag(), a[i * a_step]), hn::Load(Tag(), b + j), sum);
      });
    }
  }

  HWY_INLINE void store(T* out, Index stride) {
    update([&](Index i, Index j, V sum) HWY_ATTR {
      hn::Store(sum, Tag(), out + i * stride + j);
      return sum;
    });
  }
};

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
