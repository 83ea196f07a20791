// These charts show a run's figures label by label.
#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "report/plot.hpp"
#include "report/report.hpp"

namespace prospect {
namespace {

/// Returns a point for each label: its number, from 1, and the figure after it.
Polyline by_step(const History& history, double Entry::*figure) {
  Polyline line;
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kLabelled)
      line.push_back({static_cast<double>(line.size() + 1), entry.*figure});
  }
  return line;
}

Axis steps_axis(const Polyline& line) { return {"answers bought", 0, line.back()[0], true}; }

/// Draws the share of positives with its interval. The first intervals are far wider than the rest,
/// so the axis suits the later half, and higher values are clipped.
Markup share_chart(const History& history) {
  std::array lines = {by_step(history, &Entry::share), by_step(history, &Entry::share_low),
                      by_step(history, &Entry::share_high)};
  double top = 1e-300;
  for (const Point& at : std::span(lines[2]).subspan(lines[2].size() / 2))
    top = std::fmax(top, 1.5 * at[1]);
  top = top > 1e-300 ? std::min(top, 1.0) : 1;
  for (Polyline& line : lines) {
    for (Point& at : line) at[1] = at[1] > top ? top : at[1];
  }
  Plot plot(steps_axis(lines[0]), {"Share of positives", 0, top});
  plot.band(lines[1], lines[2], series_pen(0).colour);
  plot.line(lines[0], series_pen(0));
  return plot.figure("The share of the targets that are positive, with its 95% interval");
}

Markup answers_chart(const Polyline& answers, std::optional<double> threshold) {
  const Polyline level =
      threshold ? Polyline{{0, *threshold}, {answers.back()[0], *threshold}} : Polyline();
  Plot plot(steps_axis(answers), axis_around("Answer", {answers, level}));
  if (threshold) plot.line(level, series_pen(1));
  plot.dots(answers, series_pen(0).colour);
  return plot.figure(threshold ? "The answers, and the threshold" : "The answers");
}

}  // namespace

Markup history_chart(const History& history, double Entry::*figure, const std::string& title,
                     std::string_view caption) {
  const Polyline line = by_step(history, figure);
  if (std::ranges::all_of(line, [](const Point& at) { return std::isnan(at[1]); })) return {};
  Plot plot({"labels bought", 0, line.back()[0], true}, axis_around(title, {line}));
  plot.line(line, series_pen(0));
  return plot.figure(caption);
}

Markup numbers_section(const Document& document, const History& history) {
  if (std::ranges::none_of(history, [](const Entry& entry) { return std::isfinite(entry.value); }))
    return {};
  Markup section = element("h2", "The numbers");
  Markup charts;
  if (const Entry* last = latest_with(history, &Entry::share)) {
    section += element(
        "p", fmt::format("The share of positives is {:.3g}, with a 95% interval from {:.3g} to "
                         "{:.3g} for the model's doubt. If the targets are a random sample, that "
                         "adds a standard error of {:.2g}.",
                         last->share, last->share_low, last->share_high, last->sample_error));
    charts += share_chart(history);
  }
  charts += answers_chart(by_step(history, &Entry::value),
                          parse_number(document.get_or(layout::option("threshold"), "")));
  charts += history_chart(history, &Entry::seconds, "Seconds", "The time that each call took");
  return section += element("div", charts, "charts");
}

}  // namespace prospect
