// What each column of a text table is: numbers, dates, bits, categories, or no feature at all.
#pragma once

#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {

/// How far a column that starts with numbers is read. One with text is always read to its end.
enum class SurveyExtent { kFirstRows, kAllRows };

/// Of the `candidates` among the reader's columns, leaves those that give features and says how.
/// Rewinds the reader. Throws InputError, listing every column that mixes numbers and words.
std::vector<Column> survey(CsvReader& csv, Rows& candidates, const TableOptions& options,
                           const Notes& notes, SurveyExtent extent = SurveyExtent::kFirstRows);

/// The values that an ARFF file declares for a nominal column. Rules 1 take no notice of them.
std::vector<std::string> declared_values(const CsvReader& csv, Index column);

}  // namespace prospect
