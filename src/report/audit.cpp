#include "goal/audit.hpp"

#include <fmt/format.h>

#include "report/plot.hpp"
#include "report/report.hpp"

namespace prospect {
namespace {

Markup calibration_chart(const Audit& audit, const Texts& classes, double alpha) {
  Plot plot(
      {classes.size() == 2 ? "Probability given to " + classes[1] : "Probability of the decision",
       0, 1},
      {"Share that came true", 0, 1}, 345, 300);
  plot.line({{0, 0}, {1, 1}}, kReferencePen);
  Polyline points;
  for (const auto& bin : audit.calibration.rowwise()) {
    if (bin[Audit::kRows] == 0) continue;
    const double claimed = bin[Audit::kClaimed] / bin[Audit::kRows];
    const Estimate right = binomial_share(bin[Audit::kRight], bin[Audit::kRows], alpha);
    plot.line({{claimed, right.low}, {claimed, right.high}}, {series_pen(0).colour, "none", 1});
    points.push_back({claimed, right.value});
  }
  plot.dots(points, series_pen(0).colour);
  return plot.figure(
      "Calibration: true probabilities lie on the diagonal, to within their intervals");
}

Markup confusion_table(const Matrix& confusion, const Texts& classes) {
  std::vector<Texts> rows = {{"True class"}};
  for (Index truth = 0; truth < confusion.rows(); ++truth) {
    rows[0].push_back("called " + classes[truth]);
    rows.push_back({classes[truth]});
    for (const double count : confusion.row(truth)) rows.back().push_back(fixed(count, 0));
  }
  return table(rows);
}

}  // namespace

Markup audit_section(const Audit& audit, const Texts& classes, const CostMatrix& costs,
                     double confidence) {
  std::vector<Texts> rows = {{"Metric", "Measured", fmt::format("{:g}% interval", 100 * confidence),
                              "The model expects", "Rows"}};
  for (const AuditMetric& metric : audit_metrics(classes, costs)) {
    const Estimate measured = metric.of(audit.confusion, 1 - confidence);
    rows.push_back({metric.name, fixed(measured.value, 3),
                    fixed(measured.low, 3) + " to " + fixed(measured.high, 3),
                    fixed(metric.of(audit.expected, 1 - confidence).value, 3),
                    fixed(measured.rows, 0)});
  }
  Markup section = element("h2", fmt::format("Measured on {} rows that were not fitted",
                                             fixed(audit.confusion.sum(), 0)));
  section += element("div", calibration_chart(audit, classes, 1 - confidence), "charts");
  section += element("h2", "Confusion table") += confusion_table(audit.confusion, classes);
  return section += element("h2", "Metrics") += table(rows);
}

}  // namespace prospect
