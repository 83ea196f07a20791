#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/features.hpp"
#include "numerics/ranking.hpp"
#include "report/picture.hpp"
#include "report/plot.hpp"
#include "report/report.hpp"
#include "store/snapshot.hpp"

namespace prospect {
namespace {

constexpr Index kSliceSide = 36;
constexpr Index kMostSliced = 4;
constexpr Pen kSliceBoundary{"#d55e00", "none", 2.2};

/// A Slicer draws a classifier of a box in planes of two parameters.
struct Slicer {
  Bounds bounds;
  Model model;
  Matrix known;  ///< The labelled points.
  std::vector<Label> labels;
  Vector through;  ///< The point that every slice holds.

  /// Returns the parameters whose ranges span the most length scales, in the order of the bounds.
  [[nodiscard]] Rows steepest() const {
    const Matrix corners = model.fitted().scaling->apply(bounds.corners());
    std::vector<double> slopes(bounds.size());
    for (const auto& [weight, covariance] : model.fitted().covariances()) {
      for (Index i = 0; i < bounds.size(); ++i)
        slopes[i] += weight * (corners(1, i) - corners(0, i)) / covariance->view.length_scale[i];
    }
    return united(rank(slopes, kMostSliced), {});
  }

  /// Converts a point from grid coordinates to the values of the parameters `x` and `y`.
  [[nodiscard]] Point locate(const Point& on_grid, Index x, Index y) const {
    const auto along = [&](Index i, double place) {
      const double value = bounds.at(Vector::Constant(bounds.size(), place / (kSliceSide - 1)))[i];
      return std::clamp(value, bounds.sides[i].lo, bounds.sides[i].hi);
    };
    return {along(x, on_grid[0]), along(y, on_grid[1])};
  }

  [[nodiscard]] Markup figure(Index x, Index y) const {
    std::vector<Point> points;
    Matrix grid = through.transpose().replicate(kSliceSide * kSliceSide, 1);
    for (Index i = 0; i < grid.rows(); ++i) {
      const auto [down, across] = std::div(i, kSliceSide);
      points.push_back(locate({static_cast<double>(down), static_cast<double>(across)}, x, y));
      grid(i, x) = points.back()[0];
      grid(i, y) = points.back()[1];
    }
    const Predictions on_grid = model.predict(lent(grid));
    std::vector<double> shades;
    for (Index i = 0; i < grid.rows(); ++i) {
      const std::span p = on_grid.of(i);
      shades.push_back(p.size() == 2 ? p[1] : std::ranges::max(p));
    }

    const auto axis = [&](Index i) {
      return Axis{bounds.names[i], bounds.sides[i].lo, bounds.sides[i].hi,
                  bounds.sides[i].scale == Scale::kInteger, bounds.sides[i].scale == Scale::kLog};
    };
    Plot plot(axis(x), axis(y), 345, 300);
    plot.shaded_dots(points, shades, 9);
    for (Polyline line : decision_boundary(on_grid, model.fitted().costs, kSliceSide)) {
      for (Point& point : line) point = locate(point, x, y);
      plot.line(line, kSliceBoundary);
    }

    for (const auto& [row, value] : labels)
      plot.symbol({known(row, x), known(row, y)}, class_symbol(value, model.classes()));
    return plot.figure(fmt::format("{} and {}", bounds.names[x], bounds.names[y]));
  }
};

}  // namespace

Markup slices_section(const Document& document) {
  const Bounds bounds = load_bounds(document);
  const auto& classes = document.get(layout::kClasses);
  const Index count = std::ssize(classes);
  const Shared<FitRecord> fit = load_fit(document);
  if (bounds.size() < 2 || fit->labels.empty()) return {};
  const auto unscaled = [&](const Matrix& rows) {
    return bounds.confine(fit->scaling->undo(rows));
  };
  const Slicer slicer{bounds, load_box_model(document), unscaled(*fit->points), fit->labels,
                      unscaled(fit->points->colwise().mean()).row(0)};

  Markup figures;
  const Rows shown = slicer.steepest();
  for (std::size_t i = 0; i < shown.size(); ++i) {
    for (const Index other : std::span(shown).subspan(i + 1))
      figures += slicer.figure(shown[i], other);
  }

  Markup legend =
      ramp_legend_entry("probability of " + (count == 2 ? classes[1] : "the likeliest class"));
  legend += class_legend(classes);
  legend += legend_entry(kSliceBoundary, "decision boundary");
  Markup section = element("h2", "Slices");
  section += element(
      "p",
      fmt::format(
          "The classifier in planes of the parameters that matter most, through the mean of "
          "the labelled points: ({}) = ({:.4g}). The labels are projected onto each plane.",
          fmt::join(bounds.names, ", "), fmt::join(slicer.through, ", ")),
      "remark");
  section += element("div", legend, "legend");
  return section += element("div", figures, "frames");
}

}  // namespace prospect
