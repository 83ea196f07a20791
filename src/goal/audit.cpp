#include "goal/audit.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <set>

#include "base/random.hpp"

namespace prospect {
namespace {

/// Returns the mean recall over those of the `classes` that occur. On the transposed table it is
/// the mean precision.
Estimate mean_recall(const Matrix& confusion, const Rows& classes, double alpha) {
  Rows present = classes;
  std::erase_if(present, [&](Index k) { return confusion.row(k).sum() == 0; });
  if (present.empty()) return binomial_share(0, 0, alpha);
  const auto count = static_cast<double>(present.size());
  Estimate sum{0, 0, 0, 0};
  for (const Index k : present) {
    const Estimate one = binomial_share(confusion(k, k), confusion.row(k).sum(), alpha / count);
    sum = {sum.value + one.value, sum.low + one.low, sum.high + one.high, sum.rows + one.rows};
  }
  return {sum.value / count, sum.low / count, sum.high / count, sum.rows};
}

}  // namespace

Audit Audit::of(const Predictions& predictions, std::span<const Label> labels) {
  const Index classes = predictions.classes;
  Audit audit{Matrix::Zero(classes, classes), Matrix::Zero(classes, classes),
              Matrix::Zero(kBins, kSums)};
  for (const auto& [row, truth] : labels) {
    const Eigen::Map<const Vector> p(predictions.of(row).data(), classes);
    const Index decision = predictions.decisions[row];
    audit.confusion(truth, decision) += 1;
    audit.expected.col(decision) += p;
    const Index shown = classes == 2 ? 1 : decision;
    audit.calibration.row(std::min(static_cast<Index>(p[shown] * kBins), kBins - 1)) +=
        Eigen::RowVector3d(1, p[shown], truth == shown ? 1 : 0);
  }
  return audit;
}

Rows draw_audit(const Rows& rows, Index count, std::uint64_t seed) {
  Rows drawn = Rng(stream_seed(seed, "audit")).sample(std::ssize(rows), count);
  for (Index& i : drawn) i = rows[i];
  return drawn;
}

Estimate binomial_share(double hits, double rows, double alpha) {
  const double misses = rows - hits;
  return {rows > 0 ? hits / rows : std::nan(""),
          hits > 1e-6 ? boost::math::ibeta_inv(hits, misses + 1, alpha / 2) : 0,
          misses > 1e-6 ? boost::math::ibetac_inv(hits + 1, misses, alpha / 2) : 1, rows};
}

Estimate mean_cost(const Matrix& confusion, const CostMatrix& costs, double alpha) {
  std::set<double> levels(costs.values.data(), costs.values.data() + costs.values.size());
  levels.erase(0);
  Estimate sum{0, 0, 0, confusion.sum()};
  double below = 0;
  for (const double level : levels) {
    const Estimate share =
        binomial_share((costs.values.array() >= level).select(confusion, 0).sum(), sum.rows,
                       alpha / static_cast<double>(levels.size()));
    for (const auto figure : {&Estimate::value, &Estimate::low, &Estimate::high})
      sum.*figure += (level - below) * share.*figure;
    below = level;
  }
  return sum;
}

double AuditMetric::more_rows(const Matrix& confusion, double alpha, double width) const {
  if (of(confusion, alpha).rows == 0) return std::nan("");
  const double rows = confusion.sum();
  const auto suffices = [&](double more) {
    const Estimate then = of(confusion * (1 + more / rows), alpha);
    return then.high - then.low <= width;
  };
  double too_few = -1;
  double enough = 0;
  for (; !suffices(enough); enough = 2 * enough + rows) too_few = enough;
  while (enough - too_few > std::max(1.0, enough / 1000)) {
    const double middle = std::floor((too_few + enough) / 2);
    (suffices(middle) ? enough : too_few) = middle;
  }
  return enough;
}

std::vector<AuditMetric> audit_metrics(const std::vector<std::string>& classes,
                                       const CostMatrix& costs) {
  std::vector<AuditMetric> all;
  all.push_back({"accuracy", [](const Matrix& confusion, double alpha) {
                   return binomial_share(confusion.trace(), confusion.sum(), alpha);
                 }});
  all.push_back({"cost",
                 [costs](const Matrix& confusion, double alpha) {
                   return mean_cost(confusion, costs, alpha);
                 },
                 costs.values.maxCoeff()});
  const auto add_both = [&](const std::string& suffix, const Rows& some) {
    all.push_back({"precision" + suffix, [some](const Matrix& confusion, double alpha) {
                     return mean_recall(confusion.transpose(), some, alpha);
                   }});
    all.push_back({"recall" + suffix, [some](const Matrix& confusion, double alpha) {
                     return mean_recall(confusion, some, alpha);
                   }});
  };
  add_both("", classes.size() == 2 ? Rows{1} : consecutive(std::ssize(classes)));
  for (Index k = 0; k < std::ssize(classes); ++k) add_both('_' + classes[k], {k});
  return all;
}

double share_of_look(Index rows) {
  double look = 0;
  Index next = 16;
  for (; next < rows; next = divide_up(13 * next, 10)) ++look;
  return next == rows ? 5 / ((look + 5) * (look + 6)) : 0;
}

}  // namespace prospect
