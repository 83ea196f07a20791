#include <fmt/format.h>

#include <cmath>

#include "report/plot.hpp"
#include "report/report.hpp"
#include "study/results.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {
namespace {

constexpr Pen kRandomPen{"#333", "none", 1.2};

Pen pen_of(const StudyResults& results, Index i) {
  return results.curves[i].strategy == "random" ? kRandomPen : series_pen(i);
}

/// Draws each strategy's learning curve and the top line. A curve is the mean over the runs with a
/// standard error either way, or with `quartiles` the median and the quartiles.
Markup curves_chart(const StudyResults& results, Metric metric, bool quartiles,
                    const std::string& title) {
  std::vector<Polyline> lines;  // Each strategy has three: the lower, middle and upper line.
  for (const Curves& curves : results.curves) {
    std::array<Polyline, 3> three;
    auto queries = results.queries.begin();
    for (const Spread& at : spread_by_step(curves.metrics[metric])) {
      const auto x = static_cast<double>(*queries++);
      three[0].push_back({x, quartiles ? at.lower_quartile : at.mean - at.standard_error});
      three[1].push_back({x, quartiles ? at.median : at.mean});
      three[2].push_back({x, quartiles ? at.upper_quartile : at.mean + at.standard_error});
    }
    lines.insert(lines.end(), three.begin(), three.end());
  }
  const auto last = static_cast<double>(results.queries.back());
  const Spread top = spread_of(results.top.metrics[metric]);
  lines.push_back(
      {{0, quartiles ? top.median : top.mean}, {last, quartiles ? top.median : top.mean}});

  Plot plot({"queries", 0, last, true}, axis_around(title, lines));
  const Index count = std::ssize(results.curves);
  for (Index i = 0; i < count; ++i)
    plot.band(lines[3 * i], lines[3 * i + 2], pen_of(results, i).colour);
  plot.line(lines.back(), kReferencePen);
  for (Index i = count - 1; i >= 0; --i) plot.line(lines[3 * i + 1], pen_of(results, i));
  return plot.figure(title +
                     (quartiles ? ": median and quartiles" : ": mean ± one standard error"));
}

Markup summary_section(const StudyResults& results, double target) {
  const auto summaries =
      summarise(results, std::isnan(target) ? std::nullopt : std::optional(target));
  const auto percent = [](double fraction) { return fixed(100 * fraction, 1); };
  std::vector<Texts> rows = {
      {"Strategy", "Mean accuracy, %", "Gain on random (95% interval)", "Final accuracy, %",
       "Mean cost", "Mean AUC", "Deficiency", "Global score",
       fmt::format("Labels to {}%", percent(summaries[0].target_accuracy)), "Labels saved"}};
  for (const StrategySummary& one : summaries) {
    const Spread& gain = one.gain;
    rows.push_back(
        {one.strategy,
         percent(one.accuracy.mean) + "\u00A0±\u00A0" + percent(one.accuracy.standard_error),
         one.strategy == "random" ? ""
                                  : fmt::format("{} ({} to {})", percent(gain.mean),
                                                percent(gain.mean - gain.half_interval),
                                                percent(gain.mean + gain.half_interval)),
         percent(one.final_accuracy), fixed(one.cost.mean, 3), fixed(one.auc.mean, 3),
         fixed(one.deficiency, 2), fixed(one.global_score, 3), fixed(one.labels_to_target, 0),
         fixed(one.labels_saved, 0)});
  }
  for (std::size_t i = 0; i < rows.size() && results.finds; ++i) {
    rows[i].insert(rows[i].begin() + 1,
                   i == 0 ? "Positives found"
                          : fixed(summaries[i - 1].found.mean, 1) + "\u00A0±\u00A0" +
                                fixed(summaries[i - 1].found.standard_error, 1));
  }
  Markup section = element("h2", "Summary") += table(rows);
  return section += element("p",
                            "Means are over the whole learning curve, on test rows. The gain is "
                            "paired run by run; an interval that excludes 0 is a real difference. "
                            "Deficiency is the share of random's shortfall from the top line that "
                            "remains: lower is better. A dash means not reached, or not defined.",
                            "remark");
}

}  // namespace

std::string study_page(const Document& document) {
  const StudyResults results = StudyResults::load(document);
  const Index finished = count_runs(document).made;
  Markup body =
      element("p", fmt::format("{} paired runs of {} queries on pools of {} rows.", results.runs(),
                               results.queries.back(), document.get(layout::option("pool-size"))));
  if (finished < results.runs()) {
    body +=
        element("p", fmt::format("Only {} of the runs have finished so far.", finished), "warning");
  }
  if (results.hindsight) {
    body += element("p",
                    "Hindsight: the hyperparameters were tuned on labels that no run had bought, a "
                    "table's test rows among them. A real campaign may do less well.",
                    "warning");
  }
  body += summary_section(results, document.get(layout::kTargetAccuracy));

  Markup legend;
  for (Index i = 0; i < std::ssize(results.curves); ++i)
    legend += legend_entry(pen_of(results, i), results.curves[i].strategy);
  legend += legend_entry(kReferencePen, "top line: " + results.top.strategy);
  Markup charts =
      results.finds ? curves_chart(results, kPositives, false, "Positives found") : Markup();
  charts += curves_chart(results, kAccuracy, false, "Accuracy");
  charts += curves_chart(results, kAccuracy, true, "Accuracy");
  charts += curves_chart(results, kCost, false, "Cost");
  charts += curves_chart(results, kAuc, false, "AUC");
  body += element("h2", "Learning curves");
  body += element("div", legend, "legend");
  body += element("div", charts, "charts");
  body += settings_section(document);
  return page("Study of " + document.get(layout::kSource), body);
}

}  // namespace prospect
