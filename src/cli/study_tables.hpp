// A study's results as CSV. Each table says on every line whether hindsight was used.
#pragma once

#include "study/results.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

void write_summary(const StudyResults& results, std::optional<double> target, CsvWriter& csv);
void write_curves(const StudyResults& results, CsvWriter& csv);
void write_run_curves(const StudyResults& results, CsvWriter& csv);

}  // namespace prospect
