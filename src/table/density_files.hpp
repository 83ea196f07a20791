// The files of `prospect density`. Columns are found by the model's names for them.
#pragma once

#include "density/posterior.hpp"
#include "table/reading.hpp"

namespace prospect::density {

// Each function throws InputError at a faulty value. Those that read a file name its line.

/// Adds each record to the posterior. A record has the query's parameters, the inputs, and y, which
/// is 0, 1 or empty.
void read_records(const std::string& path, const Reading& reading, Posterior& posterior,
                  Dispatcher& dispatcher);

/// Returns a query for each row, checked against the model.
std::vector<Query> read_queries(const std::string& path, const Reading& reading,
                                const Setup& setup);

/// Returns the inputs of all rows end to end, and appends each row's line number to `lines`.
std::vector<double> read_inputs(const std::string& path, const Reading& reading, const Setup& setup,
                                Rows& lines);

/// Parses an oracle's answer "x,y", which has as many x as the model has inputs.
Record parse_answer(const Query& query, const std::string& answer, const Setup& setup);

}  // namespace prospect::density
