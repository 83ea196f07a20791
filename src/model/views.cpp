#include "model/views.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "base/stop.hpp"
#include "gp/tiles.hpp"
#include "numerics/pca.hpp"

namespace prospect {
namespace {

constexpr Index kMostSampled = 5000;
constexpr Index kLandmarks = 1024;
/// Past this many features, a decomposition or a map of each costs more than it brings.
constexpr Index kMostMapped = 1024;
constexpr Index kFewestForAxes = 4;
constexpr Index kMostWhitened = 32;

/// The shape of one column's distribution.
struct ColumnShape {
  bool many_valued = false;  ///< Whether the column has more than two values.
  double kurtosis = 0;       ///< 3 if normal, and about the number of rows if one is an outlier.
  double winsorised_variance = 0;  ///< The variance with the outer 1% on each side clamped.

  explicit ColumnShape(Vector values) {
    const Index tail = values.size() / 100;
    const double least = values.minCoeff();
    const double most = values.maxCoeff();
    many_valued = (values.array() > least && values.array() < most).any();
    if (many_valued) {
      const Eigen::ArrayXd squares = ((values.array() - values.mean()) / (most - least)).square();
      kurtosis = squares.square().mean() / std::pow(squares.mean(), 2);
    }
    const auto order_statistic = [&](Index i) {
      std::nth_element(values.begin(), values.begin() + i, values.end());
      return values[i];
    };
    const double low = order_statistic(tail);
    const double high = order_statistic(values.size() - 1 - tail);
    const Eigen::ArrayXd bulk = values.cwiseMax(low).cwiseMin(high);
    winsorised_variance = (bulk - bulk.mean()).square().mean();
  }
};

/// Returns the standardised view. A few far values would set a heavy-tailed column's scale and
/// flatten the rest, so such a column gives way to its normal scores.
FeatureView standardised(const Matrix& rows, const std::vector<ColumnShape>& columns) {
  constexpr double kHeavyTails = 40;
  FeatureView view{Vector::Ones(rows.cols()), {}, ViewKind::kStandardised};
  Rows heavy = consecutive(std::ssize(columns));
  std::erase_if(heavy, [&](Index i) { return columns[i].kurtosis < kHeavyTails; });
  if (heavy.empty()) return view;
  view.quantiles = share(QuantileMap(rows, heavy, QuantileMap::Level::kNormalScore));
  const Matrix scores = view.mapped(rows);

  for (const Index i : heavy)
    view.length_scale[i] =
        std::sqrt((scores.col(i).array() - scores.col(i).mean()).square().mean());
  return view;
}

/// Returns the view in the user's own units, if the columns may well share one, as pixels and
/// embeddings do. Where they do not, a few columns hold nearly all of the variance.
std::optional<FeatureView> as_given(const Vector& units, const std::vector<ColumnShape>& columns) {
  constexpr Index kFewestColumns = 8;
  if (units.size() < kFewestColumns || columns.empty() || units.minCoeff() == units.maxCoeff())
    return {};
  Eigen::ArrayXd variances = (units / units.maxCoeff()).array().square();
  for (Index i = 0; i < units.size(); ++i) variances[i] *= columns[i].winsorised_variance;
  const double effective_columns = std::pow(variances.sum(), 2) / variances.square().sum();
  if (!(3 * effective_columns >= static_cast<double>(units.size()))) return {};
  return FeatureView{(units.maxCoeff() / units.array()).min(1e100), {}, ViewKind::kAsGiven};
}

/// Returns the view whose squared distance weights each principal direction by its variance to this
/// power. The first `count` directions get their own weight, and the others that of the next one.
FeatureView reweighted(FeatureView view, ViewKind kind, const PrincipalAxes& principal,
                       double power, Index count) {
  const Eigen::ArrayXd weights =
      (principal.variances.array() / principal.variances[0] + 1e-3).pow(power);
  const double floor = count < weights.size() ? weights[count] : weights.minCoeff() / 2;
  view.kind = kind;
  view.axes = (weights.head(count) - floor).sqrt().matrix().asDiagonal() *
              principal.axes.topRows(count) * view.length_scale.cwiseInverse().asDiagonal();
  view.length_scale /= std::sqrt(floor);
  return view;
}

/// Adds two views: one that stresses the directions in which the pool varies most, as suits many
/// noisy features; and a whitened one, for when one shared factor such as size hides the rest.
void add_principal_views(const Matrix& rows, bool multiclass, std::vector<WeightedView>& all) {
  const Index features = rows.cols();
  const bool stressed = !multiclass;
  if (features < kFewestForAxes || features > (stressed ? kMostMapped : kMostWhitened)) return;
  const WeightedView plain = all[0];
  const PrincipalAxes principal =
      principal_axes(plain.view.mapped(rows) * plain.view.length_scale.cwiseInverse().asDiagonal());
  if (principal.variances[0] < 1e-100) return;
  if (stressed) {
    all.push_back({reweighted(plain.view, ViewKind::kPrincipal, principal, 1,
                              std::min<Index>(features - 1, 10)),
                   plain.shape, -0.7});
  }
  if (features <= kMostWhitened) {
    all.push_back(
        {reweighted(plain.view, ViewKind::kWhitened, principal, -1, features), plain.shape, -1});
  }
}

}  // namespace

Matrix fixed_sample(const MatrixView& rows, Index most) {
  if (rows.rows() <= most) return rows;
  return rows(united(Rng(stream_seed(0, "metric")).sample(rows.rows(), most), {}), kAll);
}

// The distances are read off a tile of the kernel, whose lengths make them about 1.
double median_distance(const MatrixView& rows, const FeatureView& view, const Shape& shape) {
  // All pairs are used where that is cheap, so that the order of the rows does not matter.
  constexpr Index kAllPairs = 1000;
  const Matrix sample = fixed_sample(rows, rows.rows() <= kAllPairs ? kAllPairs : kAllPairs / 2);
  const bool l1 = std::holds_alternative<Laplace>(shape);
  const Covariance k{view, 1, 0, l1 ? shape : Shape()};
  Points<double> points = to_points(k, sample.row(0), sample, consecutive(sample.rows()));
  auto scaled = points.scaled.view();
  scaled.colwise() -= Vector(scaled.rowwise().mean());
  const double unit =
      (l1 ? scaled.cwiseAbs().colwise().sum().mean() : scaled.colwise().norm().mean());
  if (!(unit > 0)) return 1;
  scaled /= unit;
  throw_if_stopped();
  const PaddedMatrix<double> tile = covariance_tile(k, points, points);
  std::vector<double> correlations;
  for (Index a = 0; a < tile.rows(); ++a)
    std::copy_if(tile[a], tile[a] + a, std::back_inserter(correlations),
                 [](double g) { return g < 1; });
  if (correlations.empty()) return 1;
  const auto middle = correlations.begin() + (std::ssize(correlations) - 1) / 2;
  std::nth_element(correlations.begin(), middle, correlations.end());
  const double exponent = -std::log(std::max(*middle, 1e-300));
  return unit * (l1 ? exponent : std::sqrt(2 * exponent));
}

std::vector<WeightedView> default_views(const MatrixView& pool, Kernel kernel,
                                        const ProblemTraits& traits) {
  const Matrix rows = fixed_sample(pool, kMostSampled);
  const Shape shape = kernel == Kernel::kAuto ? Shape() : shape_of(kernel);
  std::vector<ColumnShape> columns;
  for (Index i = 0; i < rows.cols() && !traits.differentiable && rows.cols() <= kMostMapped; ++i)
    columns.emplace_back(rows.col(i));

  std::vector<WeightedView> all = {{standardised(rows, columns), shape}};
  add_principal_views(rows, traits.multiclass, all);
  const std::optional<FeatureView> given = as_given(traits.units, columns);
  if (given) all.push_back({*given, shape});
  if ((kernel == Kernel::kAuto || kernel == Kernel::kLaplace) &&
      std::ranges::any_of(columns, &ColumnShape::many_valued)) {
    all.push_back({{Vector::Ones(rows.cols()),
                    {},
                    ViewKind::kRanks,
                    share(QuantileMap(rows, consecutive(rows.cols()), QuantileMap::Level::kRank))},
                   Laplace()});
  }
  // With two classes the smoothed view loses more on some tables than it gains on the others.
  if (traits.multiclass && !columns.empty() && rows.rows() >= 100) {
    FeatureView view = given.value_or(all[0].view);
    view.kind = ViewKind::kSmoothed;
    view.neighbours =
        share(NeighbourMap(view.mapped(fixed_sample(rows, kLandmarks)), view.length_scale));
    all.push_back({std::move(view), shape});
  }
  for (WeightedView& one : all)
    one.view = one.view.stretched(median_distance(rows, one.view, one.shape));
  return all;
}

}  // namespace prospect
