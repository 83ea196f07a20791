// What a report draws of a query-density posterior. It is kept in the file, as the group /density.
#pragma once

#include "density/search.hpp"
#include "store/store.hpp"

namespace prospect::density {

/// The names and the records, which cost nothing.
void store_records(const Posterior& posterior, Document& document);

/// Those, the posterior's shape, the rule, and the risk over the queries. `candidates` is empty for
/// the model's own.
void store_picture(const Posterior& posterior, std::vector<Query> candidates,
                   Dispatcher& dispatcher, Document& document);

}  // namespace prospect::density
