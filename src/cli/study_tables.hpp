// A study's results as CSV. Each table says on every line whether hindsight was used.
#pragma once

#include "study/results.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

/// Writes a line for each strategy. `target` is the value of --target-accuracy.
void write_summary(const StudyResults& results, std::optional<double> target, CsvWriter& csv);

/// Writes the mean and the spread over the runs, for each strategy, metric and step.
void write_curves(const StudyResults& results, CsvWriter& csv);

/// Writes every metric, for each strategy, run and step.
void write_run_curves(const StudyResults& results, CsvWriter& csv);

}  // namespace prospect
