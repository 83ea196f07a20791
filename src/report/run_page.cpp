#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/text.hpp"
#include "report/picture.hpp"
#include "report/plot.hpp"
#include "report/report.hpp"
#include "run/history.hpp"
#include "run/learner_experiment.hpp"
#include "store/snapshot.hpp"

namespace prospect {
namespace {

constexpr Symbol kQuery{"m-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0", "none", "#d55e00", 2.5};
constexpr std::array<Pen, Picture::kBoundaries> kBoundaryPens = {
    {{"#111", "none", 1.8}, {"#009e73", "2 2.5", 1.8}, {"#d55e00", "7 3", 1.5}}};

Markup frame_figure(const Picture& picture, const Picture::Frame& frame, const History& history,
                    Index classes) {
  Plot plot({picture.axes[0], picture.least[0], picture.most[0]},
            {picture.axes[1], picture.least[1], picture.most[1]}, 345, 300);
  plot.shaded_dots(picture.points, frame.scores);
  for (int kind = Picture::kBoundaries - 1; kind >= 0; --kind) {
    for (const Polyline& line : frame.boundaries[kind]) plot.line(line, kBoundaryPens[kind]);
  }
  for (const auto& [at, value] : std::span(picture.marks).first(frame.labels))
    plot.symbol(at, class_symbol(value, classes));
  for (const Point& at : frame.queries) {
    plot.symbol(at, {kQuery.path, "none", "#fff", 5.5});  // A halo shows it among dark rows.
    plot.symbol(at, kQuery);
  }

  if (frame.queries.size() > 1) {
    return plot.figure(
        fmt::format("Queries {} to {}", frame.step, frame.step + std::ssize(frame.queries) - 1));
  }
  // With parallel calls, the history is not in the order of choosing.
  const auto entry =
      std::ranges::find(history, Rows{frame.row}, [](const Entry& one) { return one.query.rows; });
  if (entry == history.end()) return plot.figure(fmt::format("Query {}", frame.step));
  return plot.figure(fmt::format("Query {}: row {}{}", frame.step, frame.row,
                                 entry->label.empty() ? "" : ", answered " + entry->label));
}

Markup picture_section(const Picture& picture, const History& history, const Texts& classes) {
  Markup legend = ramp_legend_entry("score, low to high in each frame");
  legend += class_legend(classes);
  legend += legend_entry(kQuery, "query");
  legend += legend_entry(kBoundaryPens[Picture::kPresent], "decision boundary");
  if (classes.size() == 2) {
    legend += legend_entry(kBoundaryPens[Picture::kIfPositive], "if the answer is " + classes[1]);
    legend += legend_entry(kBoundaryPens[Picture::kIfNegative], "if the answer is " + classes[0]);
  }
  Markup frames;
  for (const Picture::Frame& frame : picture.frames)
    frames += frame_figure(picture, frame, history, std::ssize(classes));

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

std::string describe(const Query& query) {
  return query.rows.empty() ? fmt::format("{:.4g}", fmt::join(query.point, ", "))
                            : fmt::format("{}", fmt::join(query.rows, ", "));
}

Markup queries_section(const History& history, const std::string& query,
                       const std::string& accuracy) {
  std::vector<Texts> rows = {{"Step", query, "Label", "Score", "Risk after", accuracy + " after"}};
  for (const Entry& entry : history) {
    const bool labelled = entry.state == Entry::State::kLabelled;
    const char* state = entry.state == Entry::State::kWaiting ? "(waiting)" : "(set aside)";
    rows.push_back({std::to_string(rows.size()), describe(entry.query),
                    !labelled                 ? state
                    : std::isnan(entry.value) ? entry.label
                                              : fmt::format("{:.6g}", entry.value),
                    entry.audit != 0 ? "(audit)" : fmt::format("{:.3g}", entry.score),
                    fixed(entry.risk, 4), fixed(entry.accuracy, 3)});
  }
  return element("h2", "Queries in order") += table(rows);
}

Markup leaders_section(const Document& document) {
  const auto& names = document.get(layout::kLeaderNames);
  const auto& utility = document.list(layout::kLeaderUtility, std::ssize(names));
  std::vector<Texts> rows = {{"Item", "Utility"}};
  for (std::size_t i = 0; i < names.size(); ++i) rows.push_back({names[i], fixed(utility[i], 2)});
  return element("h2", "The best items") += table(rows);
}

Markup search_charts(const History& history) {
  return history_chart(history, &Entry::found, "Positives", "Positives found") +=
         history_chart(history, &Entry::recall, "Recall", "The recall that is established");
}

Markup run_audit_section(const Document& document, const History& history) {
  Markup section;
  if (const Entry* look = latest_with(history, &Entry::cost)) {
    section +=
        element("p", fmt::format("At the audit's last look, on {} rows, the cost was {:.3g} a row, "
                                 "in an interval from {:.3g} to {:.3g} that holds however the run "
                                 "stopped. Any intervals below are for an audit whose size was "
                                 "fixed beforehand.",
                                 look->audited, look->cost, look->cost_low, look->cost_high));
  }
  if (!document.has(layout::audit::kConfusion)) return section;
  return section +=
         audit_section(load_audit(document), document.get(layout::kClasses), load_costs(document),
                       parse_number(document.get_or(layout::option("confidence"), ""))
                           .value_or(AnswerOptions::kUsualConfidence));
}

}  // namespace

std::string run_page(const Document& document) {
  const History history = load_history(document);
  Markup body = element(
      "p", fmt::format("{} labels bought, chosen by {}.", count(history, Entry::State::kLabelled),
                       document.get(layout::option("strategy"))));
  const bool pairs = document.kind() == FileKind::kPairRun;
  const std::string goal = document.get_or(layout::option("goal"), "");
  const bool regresses = goal == name_of(GoalKind::kRegress);
  Markup charts = goal == name_of(GoalKind::kFind) ? search_charts(history)
                  : regresses ? history_chart(history, &Entry::risk, "Variance",
                                              "Squared error that the model expects on the targets")
                  : pairs     ? history_chart(history, &Entry::risk, "Share of the pairs",
                                              "Misordered pairs that the model expects")
                              : history_chart(history, &Entry::risk, "Expected cost of a row",
                                              "Risk that the model expects on the unlabelled rows");
  const bool anywhere = document.kind() == FileKind::kBoxRun;
  const std::string accuracy = pairs ? "Rank correlation" : "Accuracy";
  charts += history_chart(history, &Entry::accuracy, accuracy,
                          pairs ? "Rank correlation with the true utilities"
                                : "Accuracy on the rows whose labels are still hidden");
  body += element("div", charts, "charts");
  body += numbers_section(document, history);
  body += run_audit_section(document, history);
  if (document.has(layout::kReliance)) {
    body += element("h2", "What the model relies on");
    body += element("p", fmt::format("{}", fmt::join(document.get(layout::kReliance), " ")));
  }
  if (const auto picture = Picture::load(document)) {
    body += picture_section(*picture, history, document.get(layout::kClasses));
  }
  if (document.has(layout::kLeaderNames)) body += leaders_section(document);
  if (anywhere && !regresses) body += slices_section(document);
  const std::string query =
      anywhere ? fmt::format("{}", fmt::join(document.get(layout::bounds::kNames), ", "))
      : pairs  ? "Rows a, b"
               : "Row";
  body += queries_section(history, query, accuracy);
  body += settings_section(document);
  return page("Run on " + document.get(layout::kSource), body);
}

}  // namespace prospect
