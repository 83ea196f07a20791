// A learner's labels and classifiers, as the group /model. Priors and sites give back each
// posterior bit for bit.
#pragma once

#include "learner/learner.hpp"
#include "store/store.hpp"

namespace prospect {

/// `with_points` keeps the pool too, for one that holds only the rows that were asked about.
void store_model(const Learner& learner, bool with_points, Document& document);

/// If the file has points, the learner's pool must be empty. If it has fewer classes than the
/// learner, that fits again.
void load_model(const Document& document, Learner& learner);

}  // namespace prospect
