// Measures a model on labelled rows. Each function throws InputError.
#pragma once

#include "cli/command.hpp"
#include "goal/audit.hpp"
#include "table/saved_model.hpp"

namespace prospect {

/// Throws unless the model has classes, which a regression with no threshold does not.
void require_classes(bool has_classes);

/// Reads the cells as the model's classes. If the model's answers are numbers, a cell may hold a
/// number or a class.
std::vector<Label> true_labels(const Context& context, const SavedModel& model, LabelCells cells,
                               bool decimal_commas);

/// Measures the model on a table that it was not fitted to. The labels are the table's own, unless
/// a file of them is given.
Audit audit_table(const Context& context, const SavedModel& model, const std::string& path,
                  const std::optional<std::string>& label_file = {});

/// Writes a line for each metric, with its interval.
void write_metrics(const Arguments& arguments, const SavedModel& model, const Audit& audit,
                   CsvWriter& csv);

}  // namespace prospect
