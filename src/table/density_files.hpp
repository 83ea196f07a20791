// The files of `prospect density`. Columns are found by the model's names for them.
#pragma once

#include "density/posterior.hpp"
#include "table/reading.hpp"

namespace prospect::density {

// These throw InputError, with the line.

/// Takes in each record: the query's parameters, the inputs, and y, which is 0, 1 or empty.
void read_records(const std::string& path, const Reading& reading, Posterior& posterior,
                  Dispatcher& dispatcher);

std::vector<Query> read_queries(const std::string& path, const Reading& reading,
                                const Setup& setup);

/// One after another. Adds the line of each to `lines`.
std::vector<double> read_inputs(const std::string& path, const Reading& reading, const Setup& setup,
                                Rows& lines);

/// From an oracle's "x,y", with as many x as the model has inputs.
Record parse_answer(const Query& query, const std::string& answer, const Setup& setup);

}  // namespace prospect::density
