// The pair kernel: one panel of candidates against one panel of weighted targets. Each function
// sets gains[q], in the criterion's units, to a value that the other candidates do not affect.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "lookahead/series.hpp"

namespace prospect {

/// The input of a pair kernel. S is RowTerms for the exact kernels, and Series for the fast one.
template <class S>
struct Tile {
  using T = typename S::Number;

  /// Writes rho under one component for `count` candidates from `first` on, a row each. The kernel
  /// knows nothing else of covariance functions.
  using Provider =
      std::function<void(Index component, Index first, Index count, PaddedMatrix<T>& rho)>;

  const S& candidates;
  const S& targets;
  Provider correlations;
  std::span<const Index> self;  ///< Each candidate's own position among the targets, or -1.

  /// Calls visit(q, rho) for each candidate, rho[i] being its correlations under component i. They
  /// are fetched a band at a time, which is still in cache when it is read.
  template <class Visit>
  void for_each_candidate(Visit visit) const {
    constexpr Index kBand = 32;
    const Index rows = std::min(kBand, candidates.size());
    std::vector<PaddedMatrix<T>> bands(targets.components(), PaddedMatrix<T>(rows, targets.size()));
    std::vector<const T*> rho(bands.size());
    for (Index first = 0; first < candidates.size(); first += kBand) {
      const Index count = std::min(kBand, candidates.size() - first);
      for (Index i = 0; i < std::ssize(bands); ++i) correlations(i, first, count, bands[i]);
      for (Index q = 0; q < count; ++q) {
        for (Index i = 0; i < std::ssize(bands); ++i) rho[i] = bands[i][q];
        visit(first + q, rho.data());
      }
    }
  }
};

/// Computes the gains of the joint update with the cost loss, where most pairs gain nothing and are
/// screened out.
void screened_gains(const Tile<RowTerms>& tile, std::span<double> gains);

/// Computes the gains of the joint update in single precision. Each is a bound that the gain cannot
/// exceed, or for the log loss an estimate. Unless `mirrored` is empty, it gets the same for the
/// targets against the weighted candidates, from the same work.
void series_gains(Loss loss, const Tile<Series>& tile, std::span<double> gains,
                  std::span<double> mirrored);

/// Computes the gains of the site update, or of the joint one with a smooth loss, where every pair
/// counts.
void dense_gains(const Criterion& criterion, const Tile<RowTerms>& tile, std::span<double> gains);

}  // namespace prospect
