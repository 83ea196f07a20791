// A model that needs no pool is stored as a fit with its labelled rows, its scaling and its views'
// maps.
#pragma once

#include "model/fitted_model.hpp"
#include "store/store.hpp"

namespace prospect {

/// `numbers` are those that any surrogate was tuned for.
void store_model(const FittedModel& model, const Numbers& numbers, Document& document);

/// The document must also hold its classes. Throws InputError if it is not sound.
FittedModel load_model(const Document& document, Dispatcher& dispatcher);

}  // namespace prospect
