#include "report/plot.hpp"

#include <fmt/format.h>

#include <cmath>

namespace prospect {
namespace {

// The margins, in pixels.
constexpr double kLeft = 58;
constexpr double kRight = 12;
constexpr double kTop = 8;
constexpr double kBottom = 38;

/// The colours of values from low to high. Each is darker, so the order holds in grey print too.
constexpr std::array<std::string_view, 8> kRamp = {"#e3e7ea", "#cfdde9", "#b3cfe6", "#8fbadd",
                                                   "#66a0d0", "#3f83bf", "#1f62a6", "#0b3f80"};

/// Returns the powers of ten on the axis, and their doubles and halves if all fit in `most` ticks.
std::vector<double> log_ticks(const Axis& axis, double most) {
  const double decades = std::log10(axis.most / axis.least);
  std::vector<double> values;
  for (int i = 0; i < decades + 2; ++i) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10, std::floor(std::log10(axis.least)) + i);
      if (value >= axis.least && value <= axis.most && (factor == 1 || 3 * decades < most))
        values.push_back(value);
    }
  }
  return values;
}

/// Returns how far along the axis a value lies, from 0 to 1.
double along(const Axis& axis, double value) {
  if (axis.logarithmic) return std::log(value / axis.least) / std::log(axis.most / axis.least);
  return (value - axis.least) / (axis.most - axis.least);
}

/// Returns at most about `most` ticks, at a step of 1, 2 or 5 times a power of ten.
std::vector<double> ticks(const Axis& axis, double most) {
  if (axis.logarithmic) return log_ticks(axis, most);
  const double rough = std::max((axis.most - axis.least) / most, axis.whole ? 1.0 : 0.0);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * power;
  for (const double factor : {5, 2, 1}) {
    if (factor * power >= rough) step = factor * power;
  }
  std::vector<double> values;
  for (int i = 0; i <= most; ++i) {
    const double value = (std::ceil(axis.least / step) + i) * step;
    if (value <= axis.most) values.push_back(value + 0.0);  // -0 becomes 0.
  }
  return values;
}

std::string stroke(std::string_view data, const Pen& pen) {
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}" stroke-linejoin="round"/>)",
      data, pen.colour, pen.width, pen.dashes);
}

std::string symbol_path(const Point& at, const Symbol& symbol) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}{}" fill="{}" stroke="{}" stroke-width="{}"/>)",
                     at[0], at[1], symbol.path, symbol.fill, symbol.stroke, symbol.width);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape(text).text);
}

/// Returns a legend entry: a drawing of that width in pixels, and then its text.
Markup swatch_entry(const std::string& svg, Index width, std::string_view text) {
  Markup entry{
      fmt::format(R"(<svg width="{}" height="20" aria-hidden="true">{}</svg>)", width, svg)};
  return element("span", entry += escape(text));
}

}  // namespace

Pen series_pen(Index i) {
  constexpr std::array<std::string_view, 6> kColours = {"#0072b2", "#d55e00", "#009e73",
                                                        "#cc79a7", "#e69f00", "#56b4e9"};
  constexpr std::array<std::string_view, 7> kDashes = {"none", "8 3", "2 2",        "9 3 2 3",
                                                       "14 4", "4 4", "9 2 2 2 2 2"};
  return {kColours[i % kColours.size()], kDashes[i % kDashes.size()]};
}

Axis axis_around(std::string title, const std::vector<Polyline>& lines, int coordinate) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const Polyline& line : lines) {
    for (const Point& point : line) {
      if (!std::isfinite(point.at(coordinate))) continue;
      least = std::min(least, point.at(coordinate));
      most = std::max(most, point.at(coordinate));
    }
  }
  if (least > most) return {std::move(title), 0, 1};
  const double room = most > least ? (most - least) / 25 : 0.05 * (1 + std::abs(most));
  return {std::move(title), least - room, most + room};
}

Axis log_axis_around(std::string title, const std::vector<Polyline>& lines, int coordinate) {
  Axis axis{std::move(title), HUGE_VAL, 0, false, true};
  for (const Polyline& line : lines) {
    for (const Point& point : line) {
      axis.least = std::fmin(axis.least, point[coordinate] / 1.3);
      axis.most = std::fmax(axis.most, point[coordinate] * 1.3);
    }
  }
  return axis.least > 0 && axis.least < axis.most && std::isfinite(axis.most)
             ? axis
             : Axis{axis.title, 0, 1};
}

Plot::Plot(Axis x, Axis y, double width, double height)
    : x_(std::move(x)), y_(std::move(y)), width_(width), height_(height) {
  constexpr Pen kGrid{"#e8e8e8", "none", 1};
  for (const double at : ticks(x_, width / 55)) {
    svg_ += stroke(path({{at, y_.least}, {at, y_.most}}), kGrid);
    svg_ += label(to_pixels({at, 0})[0], height - kBottom + 15, "middle", fmt::format("{:g}", at));
  }
  for (const double at : ticks(y_, height / 38)) {
    svg_ += stroke(path({{x_.least, at}, {x_.most, at}}), kGrid);
    svg_ += label(kLeft - 5, to_pixels({0, at})[1] + 4, "end", fmt::format("{:g}", at));
  }
  svg_ += stroke(path({{x_.least, y_.most}, {x_.least, y_.least}, {x_.most, y_.least}}),
                 {"#555", "none", 1});
  svg_ += label((kLeft + width - kRight) / 2, height - 6, "middle", x_.title);
  svg_ += fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                      label(-(kTop + height - kBottom) / 2, 12, "middle", y_.title));
}

Point Plot::to_pixels(const Point& at) const {
  return {std::lerp(kLeft, width_ - kRight, along(x_, at[0])),
          std::lerp(height_ - kBottom, kTop, along(y_, at[1]))};
}

std::string Plot::path(const Polyline& points) const {
  std::string data;
  for (const Point& point : points) {
    if (!std::isfinite(point[0] + point[1])) continue;
    const auto [x, y] = to_pixels(point);
    data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : 'L', x, y);
  }
  return data;
}

void Plot::line(const Polyline& points, const Pen& pen) {
  if (points.size() == 1) return dots(points, pen.colour);
  svg_ += stroke(path(points), pen);
}

void Plot::band(const Polyline& lower, const Polyline& upper, std::string_view colour) {
  Polyline outline = lower;
  outline.insert(outline.end(), upper.rbegin(), upper.rend());
  svg_ += fmt::format(R"(<path d="{}" fill="{}" fill-opacity="0.11"/>)", path(outline), colour);
}

void Plot::dots(const std::vector<Point>& points, std::string_view colour, double size) {
  // A dot is the round cap of a line of no length, which takes a third of the bytes of a <circle>.
  std::string data;
  for (const Point& point : points) {
    if (const std::string move = path({point}); !move.empty()) data += move + "h0";
  }
  svg_ += fmt::format(R"(<path d="{}" stroke="{}" stroke-width="{}" stroke-linecap="round"/>)",
                      data, colour, size);
}

void Plot::shaded_dots(const std::vector<Point>& points, const std::vector<double>& values,
                       double size) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  std::array<std::vector<Point>, kRamp.size()> shades;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double level =
        std::isfinite(values[i]) && most > least ? (values[i] - least) / (most - least) : 0;
    shades.at(std::lround(level * static_cast<double>(kRamp.size() - 1))).push_back(points[i]);
  }
  for (std::size_t i = 0; i < shades.size(); ++i) dots(shades.at(i), kRamp.at(i), size);
}

void Plot::symbol(const Point& at, const Symbol& symbol) {
  svg_ += symbol_path(to_pixels(at), symbol);
}

Markup Plot::figure(std::string_view caption) const {
  return element("figure", element("figcaption", caption) += {fmt::format(
                               R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)",
                               width_, height_, escape(caption).text, svg_)});
}

Markup legend_entry(const Pen& pen, std::string_view text) {
  return swatch_entry(stroke("M0 10h38", pen), 38, text);
}

Markup legend_entry(const Symbol& symbol, std::string_view text) {
  return swatch_entry(symbol_path({10, 10}, symbol), 20, text);
}

Markup ramp_legend_entry(std::string_view text) {
  std::string svg;
  for (std::size_t i = 0; i < kRamp.size(); ++i)
    svg += stroke(fmt::format("M{} 10h9", 9 * i), {kRamp.at(i), "none", 11});
  return swatch_entry(svg, 9 * std::ssize(kRamp), text);
}

Markup class_legend(const Texts& classes) {
  Markup legend;
  for (Index k = 0; k < std::ssize(classes); ++k)
    legend += legend_entry(class_symbol(k, std::ssize(classes)), "labelled " + classes[k]);
  return legend;
}

Symbol class_symbol(Index value, Index classes) {
  constexpr std::array<std::string_view, 5> kShapes = {
      kNegativeSymbol.path, kPositiveSymbol.path, "m0 -5.5l5 5.5l-5 5.5l-5 -5.5z",
      "m0 5.5l5 -9h-10z", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0"};
  if (classes == 2) return value == 1 ? kPositiveSymbol : kNegativeSymbol;
  return {kShapes.at(value % kShapes.size()), series_pen(value).colour, "#fff", 1};
}

}  // namespace prospect
