// Charts are drawn as inline SVG. Series differ in dashes as well as in colour, so that they
// survive grey print and colour blindness.
#pragma once

#include "report/contour.hpp"
#include "report/html.hpp"

namespace prospect {

struct Pen {
  std::string_view colour;
  std::string_view dashes = "none";
  double width = 2;
};

/// Returns the pen of series i, from the palette of Okabe and Ito.
Pen series_pen(Index i);

/// The pen of a line that the series are judged against, such as the Bayes cost.
constexpr Pen kReferencePen{"#777", "1 4", 1.5};

/// A Symbol is a shape centred on the origin, as SVG path data, and its paint.
struct Symbol {
  std::string_view path;
  std::string_view fill;
  std::string_view stroke;
  double width = 1.3;
};

constexpr Symbol kPositiveSymbol{"m0 -5.5l5 9h-10z", "#111", "#fff", 1};
constexpr Symbol kNegativeSymbol{"m-3.5 -3.5h7v7h-7z", "#fff", "#111"};

/// Returns the symbol of a class. Two classes get the symbols above, and with more each has its own
/// shape and colour.
Symbol class_symbol(Index value, Index classes);

struct Axis {
  std::string title;
  double least;
  double most;
  bool whole = false;  ///< If set, ticks stand only at whole numbers.
  bool logarithmic = false;
};

/// Returns the axis that holds one coordinate of the lines' finite points, with a little room.
Axis axis_around(std::string title, const std::vector<Polyline>& lines, int coordinate = 1);

/// Returns the logarithmic axis that holds one coordinate of the lines' points, which must be
/// positive.
Axis log_axis_around(std::string title, const std::vector<Polyline>& lines, int coordinate);

/// A Plot is one chart. Points are in the axes' units, and what is drawn later lies on top.
class Plot {
 public:
  Plot(Axis x, Axis y, double width = 520, double height = 300);

  /// Each of these leaves out the points that are not finite.
  void line(const Polyline& points, const Pen& pen);
  void band(const Polyline& lower, const Polyline& upper, std::string_view colour);
  void dots(const std::vector<Point>& points, std::string_view colour, double size = 5.5);

  /// Draws a dot at each point, which is darker for a higher value.
  void shaded_dots(const std::vector<Point>& points, const std::vector<double>& values,
                   double size = 5.5);

  void symbol(const Point& at, const Symbol& symbol);

  /// Returns the chart as a <figure> with that caption.
  [[nodiscard]] Markup figure(std::string_view caption) const;

 private:
  [[nodiscard]] Point to_pixels(const Point& at) const;
  [[nodiscard]] std::string path(const Polyline& points) const;

  Axis x_;
  Axis y_;
  double width_;
  double height_;
  std::string svg_;
};

/// Each returns an entry for an element of the class "legend".
Markup legend_entry(const Pen& pen, std::string_view text);
Markup legend_entry(const Symbol& symbol, std::string_view text);
Markup ramp_legend_entry(std::string_view text);

/// Returns a legend entry for each class's symbol.
Markup class_legend(const Texts& classes);

}  // namespace prospect
