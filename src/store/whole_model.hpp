// A model that needs no pool is stored as a fit with its labelled rows, its scaling and its views'
// maps.
#pragma once

#include "model/fitted_model.hpp"
#include "store/store.hpp"

namespace prospect {

/// Writes the model. If it is a surrogate, `numbers` has the threshold and the side that it was
/// tuned for.
void store_model(const FittedModel& model, const Numbers& numbers, Document& document);

/// Returns the stored model. The document must also hold its classes. Throws InputError if a value
/// is missing or inconsistent.
FittedModel load_model(const Document& document, Dispatcher& dispatcher);

}  // namespace prospect
