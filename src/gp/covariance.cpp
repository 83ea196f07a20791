#include "gp/covariance.hpp"

#include <cmath>

namespace prospect {
namespace {

using Item = Eigen::ArrayXd;

double squared_distance(const FeatureView& view, const Item& a, const Item& b) {
  const double scaled = ((a - b) / view.length_scale.array()).square().sum();
  return view.axes.rows() > 0 ? scaled + (view.axes * (a - b).matrix()).squaredNorm() : scaled;
}

double correlation(SquaredExponential, const FeatureView& view, const Item& a, const Item& b) {
  return std::exp(-0.5 * squared_distance(view, a, b));
}

template <int kTwiceOrder>
double correlation(Matern<kTwiceOrder>, const FeatureView& view, const Item& a, const Item& b) {
  const double s = std::sqrt(kTwiceOrder * squared_distance(view, a, b));
  return (1 + s + (kTwiceOrder == 3 ? 0 : s * s / 3)) * std::exp(-s);
}

double correlation(Tanimoto shape, const FeatureView& /*view*/, const Item& a, const Item& b) {
  const auto either = static_cast<double>((a > 0.5 || b > 0.5).count());
  const auto both = static_cast<double>((a > 0.5 && b > 0.5).count());
  return (either > 0 ? both / either : 1) + shape.linear * both;
}

double correlation(Laplace, const FeatureView& view, const Item& a, const Item& b) {
  const double along = view.axes.rows() > 0 ? (view.axes * (a - b).matrix()).lpNorm<1>() : 0;
  return std::exp(-((a - b) / view.length_scale.array()).abs().sum() - along);
}

/// Returns the shape's g(a, b), for two items that have been through the view's map.
double correlation_of(const Covariance& k, const Item& a, const Item& b) {
  return std::visit([&](auto shape) { return correlation(shape, k.view, a, b); }, k.shape);
}

}  // namespace

Shape shape_of(Kernel kernel) {
  constexpr auto kShapes = []<class... S>(std::variant<S...>) {
    return std::array<Shape, sizeof...(S)>{S()...};
  }(Shape());
  return kShapes.at(static_cast<std::size_t>(kernel) - 1);
}

Kernel Covariance::kernel() const {
  return std::visit([](auto one) { return one.kKernel; }, shape);
}

bool Covariance::has_lengths() const {
  return std::visit([](auto one) { return one.kHasLengths; }, shape);
}

Covariance Covariance::of_items() const {
  Covariance items = *this;
  items.of_pairs = false;
  return items;
}

double Covariance::linear_variance() const {
  const auto* bits = std::get_if<Tanimoto>(&shape);
  return bits != nullptr ? signal_variance * bits->linear : 0;
}

Vector Covariance::variances(const MatrixView& table, std::span<const Index> rows) const {
  const double linear = linear_variance();
  if (!of_pairs) {
    return Vector::NullaryExpr(std::ssize(rows), [&](Index i) {
      const Index bits = linear > 0 ? (table.row(rows[i]).array() > 0.5).count() : 0;
      return largest_variance() + linear * static_cast<double>(bits);
    });
  }
  const Matrix pairs = table(rows, kAll);
  const Matrix first = view.mapped(pairs.leftCols(view.features()));
  const Matrix second = view.mapped(pairs.rightCols(view.features()));
  return Vector::NullaryExpr(pairs.rows(), [&](Index i) {
    const auto own = [&](const Matrix& items) {
      return linear > 0 ? correlation_of(*this, items.row(i), items.row(i)) : 1;
    };
    return 2 * signal_variance *
           ((own(first) + own(second)) / 2 - correlation_of(*this, first.row(i), second.row(i)));
  });
}

Matrix plain_covariance(const Covariance& k, const Matrix& a, const Matrix& b) {
  const Index d = k.view.features();
  Matrix sum = Matrix::Zero(a.rows(), b.rows());
  for (Index from_a = 0; from_a < a.cols(); from_a += d) {
    for (Index from_b = 0; from_b < b.cols(); from_b += d) {
      const Matrix x = k.view.mapped(a.middleCols(from_a, d));
      const Matrix y = k.view.mapped(b.middleCols(from_b, d));
      sum += Matrix::NullaryExpr(a.rows(), b.rows(), [&](Index i, Index j) {
        const double g = correlation_of(k, x.row(i), y.row(j));
        return (from_a == from_b ? 1 : -1) * (k.signal_variance * g + k.offset_variance);
      });
    }
  }
  return sum;
}

}  // namespace prospect
