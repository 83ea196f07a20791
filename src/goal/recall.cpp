#include "goal/recall.hpp"

#include <fmt/format.h>

#include <boost/math/special_functions/gamma.hpp>
#include <unordered_set>

#include "base/basics.hpp"

namespace prospect {
namespace {

double log_choose(double n, double k) {
  using boost::math::lgamma;  // std::lgamma writes a global sign, and is not thread-safe.
  return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
}

/// The latest rows that were read: their number, and how many of them were positive.
struct Window {
  Index rows;
  Index positives;

  /// Returns whether so few positives would have a probability under `chance`, if `missed` of the
  /// `unread` rows were positive.
  [[nodiscard]] bool rules_out(Index missed, Index unread, double chance) const {
    // From the mean up, the chance is at least 1/2.
    return positives * unread < rows * missed &&
           hypergeometric_cdf(positives, rows, missed + positives, unread + rows) < chance;
  }
};

}  // namespace

double hypergeometric_cdf(Index most, Index draws, Index marked, Index population) {
  const Index fewest = std::max<Index>(draws - (population - marked), 0);
  if (most < fewest) return 0;
  if (most >= std::min(draws, marked)) return 1;
  const auto n = static_cast<double>(draws);
  const auto good = static_cast<double>(marked);
  const auto bad = static_cast<double>(population - marked);
  auto k = static_cast<double>(most);
  if (k * (good + bad) > n * good)  // The terms fall only on the side away from the mean.
    return 1 - hypergeometric_cdf(draws - most - 1, draws, population - marked, population);
  double term = std::exp(log_choose(good, k) + log_choose(bad, n - k) - log_choose(good + bad, n));
  double sum = 0;
  for (; term > 1e-17 * sum; --k) {
    sum += term;
    term *= k * (bad - n + k) / ((good - k + 1) * (n - k + 1));
  }
  return sum;
}

void require_confidence(double confidence) {
  if (confidence >= 0.5 && confidence < 1) return;
  throw InputError(fmt::format(
      "--confidence is {}; give a fraction from 0.5 to under 1, such as 0.95", confidence));
}

Recall establish_recall(std::span<const Label> labels, Index unordered, Index sought, Index unread,
                        double confidence) {
  require_confidence(confidence);
  // The strongest windows start at the first row or just after a positive. `starts` holds the
  // counts up to each of those points.
  std::vector<Window> starts = {{0, 0}};
  Window all{0, 0};
  Index found = 0;
  std::unordered_set<Index> seen;
  std::unordered_set<Index> positive;
  for (const Label& label : labels) {
    if (label.value == sought) positive.insert(label.row);
  }
  for (Index i = 0; i < std::ssize(labels); ++i) {
    const Index hit = labels[i].value == sought ? 1 : 0;
    if ((hit == 0 && positive.contains(labels[i].row)) || !seen.insert(labels[i].row).second)
      continue;
    found += hit;
    if (i < unordered) continue;
    all = {all.rows + 1, all.positives + hit};
    if (hit == 1) starts.push_back(all);
  }

  Index most_missed = unread;
  for (; !starts.empty(); starts.pop_back()) {
    const Window window{all.rows - starts.back().rows, all.positives - starts.back().positives};
    if (!window.rules_out(most_missed, unread, 1 - confidence)) continue;
    Index allowed = 0;
    for (Index refuted = most_missed; refuted - allowed > 1;) {
      const Index middle = (allowed + refuted) / 2;
      (window.rules_out(middle, unread, 1 - confidence) ? refuted : allowed) = middle;
    }
    most_missed = allowed;
  }
  return {found,
          found > 0 ? static_cast<double>(found) / static_cast<double>(found + most_missed) : 0};
}

}  // namespace prospect
