#include "study/metrics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace prospect {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

}  // namespace

double area_under_roc(const Vector& values, const Vector& signs) {
  std::vector<double> positives;
  std::vector<double> negatives;
  for (Index i = 0; i < values.size(); ++i)
    (signs[i] > 0 ? positives : negatives).push_back(values[i]);
  if (positives.empty() || negatives.empty()) return kUndefined;
  std::ranges::sort(positives);
  std::ranges::sort(negatives);
  std::size_t below = 0;
  std::size_t not_above = 0;
  std::size_t half_wins = 0;
  for (const double value : positives) {
    while (below < negatives.size() && negatives[below] < value) ++below;
    while (not_above < negatives.size() && negatives[not_above] <= value) ++not_above;
    half_wins += below + not_above;
  }
  return static_cast<double>(half_wins) /
         static_cast<double>(2 * positives.size() * negatives.size());
}

Figures assess(const Matrix& merits, const Rows& classes, const CostMatrix& costs) {
  // The confusion matrix has a row for each true class and a column for each decision.
  Matrix confusion = Matrix::Zero(costs.classes(), costs.classes());
  for (Index row = 0; row < merits.rows(); ++row) {
    Index decision = merits(row, 0) >= 0 ? 1 : 0;
    if (merits.cols() > 1) merits.row(row).maxCoeff(&decision);
    confusion(classes[row], decision) += 1;
  }
  const auto count = static_cast<double>(merits.rows());
  Vector areas(merits.cols());
  for (Index k = 0; k < merits.cols(); ++k) {
    const Index positive = merits.cols() == 1 ? 1 : k;
    areas[k] = area_under_roc(merits.col(k), Vector::NullaryExpr(merits.rows(), [&](Index row) {
                                return classes[row] == positive ? 1.0 : -1.0;
                              }));
  }
  return {confusion.trace() / count, (confusion / count).cwiseProduct(costs.values).sum(),
          spread_of(areas).mean, kUndefined, kUndefined};
}

Spread spread_of(const Vector& sample) {
  std::vector<double> sorted(sample.begin(), sample.end());
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  if (sorted.empty())
    return {kUndefined, kUndefined, kUndefined, kUndefined, kUndefined, kUndefined};
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  // Quantiles are linear between the order statistics, as they are by default in R and NumPy.
  const auto quantile = [&](double level) {
    const double at = level * (count - 1);
    return std::lerp(sorted[std::llround(std::floor(at))], sorted[std::llround(std::ceil(at))],
                     at - std::floor(at));
  };
  const Eigen::Map<const Eigen::ArrayXd> values(sorted.data(), std::ssize(sorted));
  Spread spread{values.mean(), kUndefined,     quantile(0.25),
                quantile(0.5), quantile(0.75), kUndefined};
  if (count > 1) {
    spread.standard_error = std::sqrt((values - spread.mean).square().sum() / (count - 1) / count);
    spread.half_interval =
        boost::math::quantile(boost::math::students_t(count - 1), 0.975) * spread.standard_error;
  }
  return spread;
}

}  // namespace prospect
