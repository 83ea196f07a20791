#include "cli/study_tables.hpp"

namespace prospect {
namespace {

std::string_view tuning(const StudyResults& results) {
  return results.hindsight ? "hindsight" : "online";
}

}  // namespace

void write_summary(const StudyResults& results, std::optional<double> target, CsvWriter& csv) {
  const auto columns = [&](const StrategySummary& one) {
    std::vector<std::pair<std::string_view, double>> all = {
        {"mean_accuracy", one.accuracy.mean},
        {"mean_accuracy_se", one.accuracy.standard_error},
        {"final_accuracy", one.final_accuracy},
        {"mean_auc", one.auc.mean},
        {"deficiency", one.deficiency},
        {"global_score", one.global_score},
        {"mean_cost", one.cost.mean},
        {"mean_cost_se", one.cost.standard_error},
        {"gain", one.gain.mean},
        {"gain_low", one.gain.mean - one.gain.half_interval},
        {"gain_high", one.gain.mean + one.gain.half_interval},
        {"target_accuracy", one.target_accuracy},
        {"labels_to_target", one.labels_to_target},
        {"labels_saved", one.labels_saved},
        {"top_accuracy", spread_of(results.top.metrics[kAccuracy]).mean}};
    if (results.finds)
      all.insert(all.end(), {{"found", one.found.mean}, {"found_se", one.found.standard_error}});
    return all;
  };
  csv << "strategy";
  for (const auto& column : columns({})) csv << column.first;
  (csv << "hyperparameters").end_row();
  for (const StrategySummary& one : summarise(results, target)) {
    csv << one.strategy;
    for (const auto& column : columns(one)) csv << column.second;
    (csv << tuning(results)).end_row();
  }
}

void write_curves(const StudyResults& results, CsvWriter& csv) {
  csv.headings({"strategy", "metric", "queries", "mean", "se", "lower_quartile", "median",
                "upper_quartile", "hyperparameters"})
      .end_row();
  for (const Curves& curves : results.curves) {
    for (Index metric = 0; metric < kMetrics; ++metric) {
      auto queries = results.queries.begin();
      for (const Spread& at : spread_by_step(curves.metrics[metric])) {
        csv << curves.strategy << kMetricNames[metric] << *queries++ << at.mean << at.standard_error
            << at.lower_quartile << at.median << at.upper_quartile << tuning(results);
        csv.end_row();
      }
    }
  }
}

void write_run_curves(const StudyResults& results, CsvWriter& csv) {
  csv.headings({"strategy", "run", "queries"});
  for (const std::string_view name : kMetricNames) csv << name;
  (csv << "hyperparameters").end_row();
  for (const Curves& curves : results.curves) {
    for (Index run = 0; run < results.runs(); ++run) {
      for (Index step = 0; step < std::ssize(results.queries); ++step) {
        csv << curves.strategy << run << results.queries[step];
        for (const Matrix& metric : curves.metrics) csv << metric(run, step);
        (csv << tuning(results)).end_row();
      }
    }
  }
}

}  // namespace prospect
