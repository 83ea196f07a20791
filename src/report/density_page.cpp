#include <fmt/format.h>

#include "report/plot.hpp"
#include "report/report.hpp"
#include "store/matrices.hpp"
#include "study/density_study.hpp"
#include "study/results.hpp"

namespace prospect {
namespace {

Polyline line_of(const Vector& x, const Vector& y) {
  Polyline line;
  for (Index i = 0; i < x.size(); ++i) line.push_back({x[i], y[i]});
  return line;
}

Markup posterior_section(const Document& document) {
  const auto& names = document.get(layout::density::kParameterNames);
  const Matrix moments = to_matrix(document.array(layout::density::kMoments, std::ssize(names), 2));
  const Matrix curves = to_matrix(document.get(layout::density::kMarginals));
  const Matrix sample =
      to_matrix(document.matrix(layout::density::kSample, std::min<Index>(2, std::ssize(names))));
  Markup charts;
  if (sample.cols() == 2) {
    const Polyline points = line_of(sample.col(0), sample.col(1));
    Plot plot(axis_around(names[0], {points}, 0), axis_around(names[1], {points}), 345, 260);
    plot.dots(points, series_pen(0).colour, 3);
    charts += plot.figure("Draws from the posterior");
  }
  for (Index j = 0; j < std::min(curves.rows() / 2, moments.rows()); ++j) {
    const Polyline line = line_of(curves.row(2 * j), curves.row(2 * j + 1));
    Plot plot(axis_around(names[j], {line}, 0), axis_around("density, smoothed", {line}), 345, 260);
    plot.line(line, series_pen(0));
    charts +=
        plot.figure(fmt::format("{} = {:.4g} ± {:.2g}", names[j], moments(j, 0), moments(j, 1)));
  }
  Markup section = element("h2", "The posterior");
  section += element("p", fmt::format("The rule: {}. Its expected cost is {:.4g}.",
                                      document.get(layout::density::kRule),
                                      document.get(layout::density::kPresentRisk)));
  return section += element("div", charts, "frames");
}

Markup risk_section(const Document& document) {
  const auto& names = document.get(layout::density::kQueryNames);
  const Index risk = std::ssize(names);  // The risk's column follows the query's parameters.
  const double now = document.get(layout::density::kPresentRisk);
  const Matrix candidates = to_matrix(document.matrix(layout::density::kCandidates, risk + 1));
  const Matrix surface = to_matrix(document.matrix(layout::density::kSurface, risk + 1));
  Markup charts;

  Polyline curve;  // It joins the queries that have one parameter, or are intervals of no width.
  for (const auto& line : candidates.rowwise()) {
    if (risk == 1 || (risk == 2 && line[0] == line[1]))
      curve.push_back({line[0], line[risk] - now});
  }
  std::ranges::sort(curve);
  if (curve.size() > 1) {
    Plot plot(axis_around(risk == 1 ? names[0] : "the point asked for", {curve}, 0),
              axis_around("", {curve}));
    plot.line(curve, series_pen(0));
    charts += plot.figure(fmt::format("Risk after one more record, less the present {:.4g}", now));
  }
  if (surface.rows() > 2 && risk == 2) {
    const Polyline ends = line_of(surface.col(0), surface.col(1));
    const Vector gains = -surface.col(2);
    Plot plot(axis_around(names[0], {ends}, 0), axis_around(names[1], {ends}));
    plot.shaded_dots(ends, {gains.begin(), gains.end()}, 12);
    charts += plot.figure(
        fmt::format("Risk by interval, less the present: {:.2g} (light) to {:.2g} (dark)",
                    surface.col(2).maxCoeff() - now, surface.col(2).minCoeff() - now));
  }

  Rows order = consecutive(candidates.rows());
  std::ranges::stable_sort(order, {}, [&](Index i) { return candidates(i, risk); });
  std::vector<Texts> rows = {names};
  rows[0].emplace_back("Risk");
  for (const Index i : std::span(order).first(std::min<std::size_t>(order.size(), 7))) {
    rows.emplace_back();
    for (const double value : candidates.row(i))
      rows.back().push_back(fmt::format("{:.6g}", value));
  }
  Markup section = element("h2", "The next query") += element("div", charts, "charts");
  return section += table(rows);
}

Markup records_section(const Document& document) {
  const auto& query = document.get(layout::density::kQueryNames);
  const auto& inputs = document.get(layout::density::kInputNames);
  document.require(!inputs.empty(), layout::density::kInputNames);
  const Index x = std::ssize(query);  // The first input's column follows the query's parameters.
  const Matrix records =
      to_matrix(document.matrix(layout::density::kRecords, x + std::ssize(inputs) + 1));
  if (records.rows() == 0) return {};
  const auto count = static_cast<double>(records.rows());
  const Polyline drawn = line_of(Vector::LinSpaced(records.rows(), 1, count), records.col(x));
  std::vector<Polyline> all = {drawn};
  const bool intervals = query == Texts{"lo", "hi"};
  for (Index i = 0; intervals && i < records.rows(); ++i)
    all.push_back({{drawn[i][0], records(i, 0)}, {drawn[i][0], records(i, 1)}});

  const Axis along = axis_around(inputs[0], all);
  Plot plot({"record", 0, count + 1, true}, along);
  for (Polyline& bar : std::span(all).subspan(1)) {
    for (Point& end : bar) end[1] = std::clamp(end[1], along.least, along.most);
    plot.line(bar, {"#b3cfe6", "none", 4});
  }
  for (Index i = 0; i < records.rows(); ++i) {
    const double y = records(i, records.cols() - 1);
    if (std::isnan(y)) {
      plot.dots({drawn[i]}, "#999");
    } else {
      plot.symbol(drawn[i], y > 0 ? kPositiveSymbol : kNegativeSymbol);
    }
  }
  Markup charts =
      plot.figure(intervals ? "Each query's interval, and what was drawn" : "What was drawn");
  for (Index j = 0; j < x && !intervals; ++j) {
    const Polyline asked = line_of(Vector::LinSpaced(records.rows(), 1, count), records.col(j));
    Plot of_query({"record", 0, count + 1, true}, axis_around(query[j], {asked}));
    of_query.dots(asked, series_pen(0).colour);
    charts += of_query.figure(query[j] + " of each query, where it is finite");
  }
  if (document.has(layout::history::kState))
    charts += history_chart(load_history(document), &Entry::risk, "risk", "Risk after each record");
  Markup section = element("h2", "Query locations");
  section += element(
      "div", legend_entry(kPositiveSymbol, "class 1") += legend_entry(kNegativeSymbol, "class 0"),
      "legend");
  return section += element("div", charts, "charts");
}

/// Draws each strategy's median over the runs, with the quartiles as a band. A reference line is
/// drawn at `floor`, unless that is NaN.
Markup quartile_chart(const std::vector<Matrix>& curves, double floor, const std::string& title) {
  std::vector<Polyline> lines(3 * curves.size());
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (const Spread& at : spread_by_step(curves[i])) {
      const auto step = static_cast<double>(lines[3 * i].size());
      lines[3 * i].push_back({step, at.lower_quartile});
      lines[3 * i + 1].push_back({step, at.median});
      lines[3 * i + 2].push_back({step, at.upper_quartile});
    }
  }
  const auto last = static_cast<double>(curves[0].cols() - 1);
  lines.push_back({{0, floor}, {last, floor}});
  Plot plot({"records", 0, last, true}, axis_around(title, lines));
  plot.line(lines.back(), kReferencePen);
  for (Index i = 0; i < std::ssize(curves); ++i) {
    plot.band(lines[3 * i], lines[3 * i + 2], series_pen(i).colour);
    plot.line(lines[3 * i + 1], series_pen(i));
  }
  return plot.figure(title + ": median and quartiles");
}

Markup cost_section(const Document& document) {
  const auto results = density::StudyResults::load(document);
  const auto [made, runs] = count_runs(document);
  Markup legend;
  std::vector<Matrix> costs;
  std::vector<Matrix> excesses;
  std::vector<Matrix> inputs;
  for (const auto& curves : results.curves) {
    legend += legend_entry(series_pen(std::ssize(costs)), results.strategies[costs.size()]);
    costs.push_back(curves.cost);
    excesses.emplace_back(curves.cost.colwise() - results.bayes.col(0));
    inputs.push_back(curves.x);
  }
  document.require(!costs.empty(), layout::kStrategies);
  legend += legend_entry(kReferencePen, "Bayes cost (median)");
  Markup charts = quartile_chart(costs, spread_of(results.bayes.col(0)).median, "True cost");
  charts += quartile_chart(excesses, 0, "Excess over the Bayes cost");
  charts += quartile_chart(inputs, std::nan(""), "First input of each record");
  Markup section = element("p", fmt::format("{} of {} paired runs are made.", made, runs),
                           made < runs ? "warning" : "");
  section += element("h2", "Cost curves") += element("div", legend, "legend");
  section += element("div", charts, "charts");
  if (document.has(layout::density::kRule))
    section += element(
        "p",
        "The rest of this page shows the first run of " + results.strategies[0] + ", at its end.",
        "remark");
  return section;
}

}  // namespace

std::string density_page(const Document& document) {
  Markup body;
  if (document.has(layout::kStrategies)) body += cost_section(document);
  if (document.has(layout::density::kRecords)) body += records_section(document);
  if (document.has(layout::density::kRule)) {
    body += posterior_section(document);
    body += risk_section(document);
  } else {
    body += element("p", "The posterior and the risks are added when the job ends by itself.",
                    "remark");
  }
  body += settings_section(document);
  return page("Query densities: " + document.get(layout::option("model")), body);
}

}  // namespace prospect
