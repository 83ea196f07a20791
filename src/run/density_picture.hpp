// The group /density of a file keeps what a report draws of a query-density posterior.
#pragma once

#include "density/search.hpp"
#include "store/store.hpp"

namespace prospect::density {

/// Stores the model's names and the records, which takes no computation.
void store_records(const Posterior& posterior, Document& document);

/// Stores what store_records() does, and also the posterior's shape, the rule, and the risk over
/// the queries. `candidates` is empty for the model's own.
void store_picture(const Posterior& posterior, std::vector<Query> candidates,
                   Dispatcher& dispatcher, Document& document);

}  // namespace prospect::density
