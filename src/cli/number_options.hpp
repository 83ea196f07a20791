// The options and the output columns of answers that are numbers.
#pragma once

#include "cli/arguments.hpp"
#include "run/history.hpp"
#include "table/answers.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

OptionGroup number_options();

/// Returns nothing unless the arguments say that answers are numbers. A run that has a checkpoint
/// goes on learning from what it learned from.
std::optional<NumberOptions> read_number_options(const Arguments& arguments, const Options& options,
                                                 const Notes& notes);

/// These give the columns of a history that has numbers: the answer, and then the share.
std::vector<std::string> number_headings();
void write_numbers(const Entry& entry, CsvWriter& csv);

}  // namespace prospect
