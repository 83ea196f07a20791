// Gains in single precision from the series for D; see series.hpp. For each candidate one loop over
// the targets sums the series, and a second turns it into gains.
#include <numbers>

#include "lookahead/pair_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lookahead/series_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lookahead/normal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

template <Loss kLoss, bool kMirror>
class SeriesKernel {
 public:
  explicit SeriesKernel(const Tile<Series>& tile)
      : q_terms_(tile.candidates), x_terms_(tile.targets), work_(kLines, x_terms_.size()) {}

  float gain(Index q, const float* const* rho, Index self) {
    sum_series<true>(0, q, rho[0]);
    for (Index i = 1; i < x_terms_.components(); ++i) sum_series<false>(i, q, rho[i]);
    if (self >= 0) work_[kValue][self] = work_[kSlack][self] = 0;

    const Row asked =
        row_of(q_terms_, [&](const float* term) HWY_ATTR { return hn::Set(kTag, term[q]); });
    const Index size = x_terms_.size();
    const float* value = work_[kValue];
    const float* slack = work_[kSlack];
    float* HWY_RESTRICT mirrored = work_[kMirrored];
    V sum = hn::Zero(kTag);
    for (Index x = 0; x < size; x += kLanes) {
      const auto at = [&](const float* term) HWY_ATTR { return hn::Load(kTag, term + x); };
      const Row target = row_of(x_terms_, at);
      sum = hn::MulAdd(pair_gain(at(value), at(slack), target, asked), target.weight, sum);
      if constexpr (kMirror) {
        const V back = pair_gain(at(value), at(slack), asked, target);
        hn::Store(hn::MulAdd(back, asked.weight, at(mirrored)), kTag, mirrored + x);
      }
    }
    return hn::GetLane(hn::SumOfLanes(kTag, sum));
  }

  [[nodiscard]] const float* mirrored() const { return work_[kMirrored]; }

 private:
  using V = Lanes<float>;

  static constexpr hn::ScalableTag<float> kTag{};
  static constexpr Index kLanes = hn::MaxLanes(kTag);

  /// The lines of `work_`: the series' value, the slack within which D lies of it, and the sums of
  /// the mirrored gains.
  enum Line : Index { kValue, kSlack, kMirrored, kLines };

  struct Row {
    V agree, differ, over_agree, over_differ, margin, weight;
  };

  template <class Read>
  static HWY_INLINE Row row_of(const Series& terms, Read read) {
    return {read(terms[Series::kAgree]),     read(terms[Series::kDiffer]),
            read(terms[Series::kOverAgree]), read(terms[Series::kOverDiffer]),
            read(terms[Series::kMargin]),    read(terms[Series::kWeight])};
  }

  template <bool kFirst>
  HWY_INLINE void sum_series(Index i, Index q, const float* rho) {
    static_assert(Series::kOrder == 7, "the rest is bounded by way of rho^8");
    V of_q[Series::kComponentTerms];  // NOLINT(*-avoid-c-arrays): std::array drops the attributes.
    for (Index j = 0; j < Series::kComponentTerms; ++j) of_q[j] = hn::Set(kTag, q_terms_(i, j)[q]);
    const float* of_x = x_terms_(i, 0);
    const Index stride = x_terms_.terms.stride();
    const Index size = x_terms_.size();
    float* HWY_RESTRICT values = work_[kValue];
    float* HWY_RESTRICT slacks = work_[kSlack];
    for (Index x = 0; x < size; x += kLanes) {
      const auto term = [&, q_terms = &of_q[0]](Index j)
                            HWY_ATTR { return q_terms[j] * hn::Load(kTag, of_x + j * stride + x); };
      const V r = hn::Clamp(hn::Load(kTag, rho + x), splat<float>(-1), splat<float>(1));
      V value = term(Series::kOrder);
#pragma GCC unroll 8
      for (Index j = Series::kOrder - 1; j >= 0; --j) value = hn::MulAdd(value, r, term(j));
      const V r4 = (r * r) * (r * r);
      V slack = hn::MulAdd(r4 * r4, term(Series::kRest), term(Series::kError));
      if constexpr (!kFirst) {
        value += hn::Load(kTag, values + x);
        slack += hn::Load(kTag, slacks + x);
      }
      hn::Store(value, kTag, values + x);
      hn::Store(slack, kTag, slacks + x);
    }
  }

  /// Returns the gain at target x of the label of q. It is capped at the most that any gain can be,
  /// which keeps the sums in range however large the slack.
  static HWY_INLINE V pair_gain(V d, V slack, const Row& x, const Row& q) {
    const V zero = hn::Zero(kTag);
    const V cap = splat<float>(kLoss == Loss::kLog ? 1 : 0.25);
    if constexpr (kLoss == Loss::kCost) {
      const V best = hn::Max(hn::NegMulAdd(x.margin, q.differ, slack + d),
                             hn::NegMulAdd(x.margin, q.agree, slack - d));
      return hn::Clamp(best, zero, cap);
    } else if constexpr (kLoss == Loss::kBrier) {
      const V most = hn::Abs(d) + slack;
      return hn::Min(most * most * (q.over_agree + q.over_differ), cap);
    } else {
      // The gain is the mutual information. Each cell of the labels' table is 1 + u times its
      // marginals' product.
      const auto cell = [&](V shift, V product, V inverse) HWY_ATTR {
        const V ratio = hn::Max(hn::MulAdd(shift, inverse, splat<float>(1)), splat<float>(1e-6));
        return product * hn::MulAdd(ratio, hn::Log(kTag, ratio), splat<float>(1) - ratio);
      };
      const V nats = cell(d, x.agree * q.agree, x.over_agree * q.over_agree) +
                     cell(d, x.differ * q.differ, x.over_differ * q.over_differ) +
                     cell(hn::Neg(d), x.agree * q.differ, x.over_agree * q.over_differ) +
                     cell(hn::Neg(d), x.differ * q.agree, x.over_differ * q.over_agree);
      return hn::Clamp(nats * splat<float>(1 / std::numbers::ln2), zero, cap);
    }
  }

  const Series& q_terms_;
  const Series& x_terms_;
  PaddedMatrix<float> work_;
};

template <Loss kLoss, bool kMirror>
void run_series(const Tile<Series>& tile, std::span<double> gains, std::span<double> mirrored) {
  // A sum of at most 256 terms in single precision is short by less than this factor.
  constexpr double kRoundUp = 1 + 0x1p-15;
  SeriesKernel<kLoss, kMirror> kernel(tile);
  tile.for_each_candidate([&](Index q, const float* const* rho) HWY_ATTR {
    gains[q] = kRoundUp * kernel.gain(q, rho, tile.self[q]);
  });
  for (std::size_t x = 0; x < mirrored.size(); ++x) mirrored[x] = kRoundUp * kernel.mirrored()[x];
}

template <Loss kLoss>
void run_series(const Tile<Series>& tile, std::span<double> gains, std::span<double> mirrored) {
  if (mirrored.empty()) return run_series<kLoss, false>(tile, gains, {});
  run_series<kLoss, true>(tile, gains, mirrored);
}

void run_series_for_loss(Loss loss, const Tile<Series>& tile, std::span<double> gains,
                         std::span<double> mirrored) {
  if (loss == Loss::kCost) return run_series<Loss::kCost>(tile, gains, mirrored);
  if (loss == Loss::kBrier) return run_series<Loss::kBrier>(tile, gains, mirrored);
  run_series<Loss::kLog>(tile, gains, mirrored);
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(run_series_for_loss);

void series_gains(Loss loss, const Tile<Series>& tile, std::span<double> gains,
                  std::span<double> mirrored) {
  HWY_DYNAMIC_DISPATCH(run_series_for_loss)(loss, tile, gains, mirrored);
}

}  // namespace prospect
#endif
