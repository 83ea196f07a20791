#include "numerics/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace prospect {
namespace {

/// Returns the lowest of the `count` highest scores. For a small share of the scores, a partial
/// sort saves copying them all.
double nth_highest(std::span<const double> scores, Index count) {
  std::vector<double> best(count);
  if (count * 64 < std::ssize(scores)) {
    std::ranges::partial_sort_copy(scores, best, std::greater());
  } else {
    best.assign(scores.begin(), scores.end());
    std::ranges::nth_element(best, best.begin() + count - 1, std::greater());
  }
  return best[count - 1];
}

}  // namespace

double tied_with(double best) { return std::isinf(best) ? best : best - 1e-9 * std::abs(best); }

Rows rank(std::span<const double> scores, Index count) {
  count = std::min(count, std::ssize(scores));
  if (count == 0) return {};
  const auto higher = [&](Index a, Index b) { return scores[a] > scores[b]; };
  const double least = tied_with(nth_highest(scores, count));
  Rows order;
  for (Index i = 0; i < std::ssize(scores); ++i) {
    if (scores[i] >= least) order.push_back(i);
  }
  std::ranges::sort(order, higher);
  for (auto first = order.begin(); first != order.end();) {
    const double tied = tied_with(scores[*first]);
    const auto end = std::find_if(first, order.end(), [&](Index i) { return scores[i] < tied; });
    std::sort(first, end);
    first = end;
  }
  order.resize(count);
  return order;
}

Rows highest(std::span<const double> scores, Index count) {
  count = std::min(count, std::ssize(scores));
  if (count == 0) return {};
  const double least = nth_highest(scores, count);
  Index ties = count - std::ranges::count_if(scores, [&](double score) { return score > least; });
  Rows positions;
  for (Index i = 0; i < std::ssize(scores); ++i) {
    if (scores[i] > least || (scores[i] == least && ties-- > 0)) positions.push_back(i);
  }
  return positions;
}

}  // namespace prospect
