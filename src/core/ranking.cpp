#include "core/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace prospect {

double tied_with(double best) { return std::isinf(best) ? best : best - 1e-9 * std::abs(best); }

Rows rank(std::span<const double> scores, Index count) {
  count = std::min(count, std::ssize(scores));
  if (count == 0) return {};
  const auto higher = [&](Index a, Index b) { return scores[a] > scores[b]; };
  Rows order = consecutive(std::ssize(scores));
  std::ranges::nth_element(order, order.begin() + count - 1, higher);
  const double least = tied_with(scores[order[count - 1]]);
  std::erase_if(order, [&](Index i) { return scores[i] < least; });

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

}  // namespace prospect
