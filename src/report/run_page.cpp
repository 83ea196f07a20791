#include <fmt/core.h>

#include <cmath>

#include "campaign/history.hpp"
#include "campaign/picture.hpp"
#include "report/plot.hpp"
#include "report/report.hpp"

namespace prospect {
namespace {

/// From low to high, ever darker, so the order holds in grey too.
const std::vector<std::string_view> kRamp = {"#e3e7ea", "#cfdde9", "#b3cfe6", "#8fbadd",
                                             "#66a0d0", "#3f83bf", "#1f62a6", "#0b3f80"};
constexpr Symbol kPositive{"m0 -5.5l5 9h-10z", "#111", "#fff", 1};
constexpr Symbol kNegative{"m-3.5 -3.5h7v7h-7z", "#fff", "#111"};
constexpr Symbol kQuery{"m-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0", "none", "#d55e00", 2.5};
constexpr std::array<Pen, Picture::kBoundaries> kBoundaryPens = {
    {{"#111", "none", 1.8}, {"#009e73", "2 2.5", 1.8}, {"#d55e00", "7 3", 1.5}}};

Markup curve(const History& history, double Entry::*figure, const std::string& title,
             std::string_view caption) {
  Polyline line;
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kLabelled)
      line.push_back({static_cast<double>(line.size() + 1), entry.*figure});
  }
  if (std::ranges::all_of(line, [](const Point& at) { return std::isnan(at[1]); })) return {};
  Plot plot({"labels bought", 0, line.back()[0], true}, axis_around(title, {line}));
  plot.line(line, series_pen(0));
  return plot.figure(caption);
}

void draw_scores(const Picture& picture, const Picture::Frame& frame, Plot& plot) {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const double score : frame.scores) {
    if (!std::isfinite(score)) continue;
    least = std::min(least, score);
    most = std::max(most, score);
  }
  std::vector<std::vector<Point>> shades(kRamp.size());
  for (std::size_t i = 0; i < frame.scores.size(); ++i) {
    const double score = frame.scores[i];
    const double level =
        std::isfinite(score) && most > least ? (score - least) / (most - least) : 0;
    shades[std::lround(level * static_cast<double>(kRamp.size() - 1))].push_back(picture.points[i]);
  }
  for (std::size_t i = 0; i < shades.size(); ++i) plot.dots(shades[i], kRamp[i]);
}

Markup frame_figure(const Picture& picture, const Picture::Frame& frame, const History& history) {
  Plot plot({picture.axes[0], picture.least[0], picture.most[0]},
            {picture.axes[1], picture.least[1], picture.most[1]}, 345, 300);
  draw_scores(picture, frame, plot);
  for (int kind = Picture::kBoundaries - 1; kind >= 0; --kind) {
    for (const Polyline& line : frame.boundaries[kind]) plot.line(line, kBoundaryPens[kind]);
  }
  for (const auto& [at, positive] : std::span(picture.marks).first(frame.labels)) {
    plot.symbol(at, positive ? kPositive : kNegative);
  }
  for (const Point& at : frame.queries) {
    plot.symbol(at, {kQuery.path, "none", "#fff", 5.5});  // A halo, for where the rows are dark.
    plot.symbol(at, kQuery);
  }

  if (frame.queries.size() > 1) {
    return plot.figure(
        fmt::format("Queries {} to {}", frame.step, frame.step + std::ssize(frame.queries) - 1));
  }
  const Entry& entry = history.at(frame.step - 1);
  return plot.figure(fmt::format("Query {}: row {}{}", frame.step, entry.query.rows.at(0),
                                 entry.label.empty() ? "" : ", answered " + entry.label));
}

Markup picture_section(const Picture& picture, const History& history, const Texts& classes) {
  Markup legend = legend_entry(kRamp, "score, low to high in each frame");
  legend += legend_entry(kPositive, "labelled " + classes.at(1));
  legend += legend_entry(kNegative, "labelled " + classes.at(0));
  legend += legend_entry(kQuery, "query");
  legend += legend_entry(kBoundaryPens[Picture::kPresent], "decision boundary");
  legend += legend_entry(kBoundaryPens[Picture::kIfPositive], "if the answer is " + classes.at(1));
  legend += legend_entry(kBoundaryPens[Picture::kIfNegative], "if the answer is " + classes.at(0));
  Markup frames;
  for (const Picture::Frame& frame : picture.frames)
    frames += frame_figure(picture, frame, history);

  Markup section = element("h2", "Step by step");
  section += element(
      "p",
      fmt::format(
          "Each frame is the moment of choosing. At most {} rows and the first {} choices are "
          "shown; in a batch, the answers imagined are those to its first query.",
          Picture::kMostPoints, Picture::kMostFrames),
      "remark");
  section += element("div", legend, "legend");
  return section += element("div", frames, "frames");
}

Markup queries_section(const History& history) {
  std::vector<Texts> rows = {{"Step", "Row", "Label", "Score", "Risk after", "Accuracy after"}};
  for (const Entry& entry : history) {
    const bool labelled = entry.state == Entry::State::kLabelled;
    const char* state = entry.state == Entry::State::kWaiting ? "(waiting)" : "(no answer)";
    rows.push_back({std::to_string(rows.size()), std::to_string(entry.query.rows.at(0)),
                    labelled ? entry.label : state, fmt::format("{:.3g}", entry.score),
                    fixed(entry.risk, 4), fixed(entry.accuracy, 3)});
  }
  return element("h2", "Queries in order") += table(rows);
}

}  // namespace

std::string run_page(const Document& document) {
  const History history = load_history(document);
  Markup body = element(
      "p", fmt::format("{} labels bought, chosen by {}.", count(history, Entry::State::kLabelled),
                       document.get<std::string>("options/strategy")));
  Markup charts = curve(history, &Entry::risk, "Expected cost of a row",
                        "Risk that the model expects on the unlabelled rows");
  charts += curve(history, &Entry::accuracy, "Accuracy",
                  "Accuracy on the rows whose labels are still hidden");
  body += element("div", charts, "charts");
  if (const auto picture = Picture::load(document)) {
    body += picture_section(*picture, history, document.get<Texts>("classes"));
  }
  body += queries_section(history);
  body += settings_section(document);
  return page("Run on " + document.get<std::string>("source"), body);
}

}  // namespace prospect
