// A checkpoint holds a Learner's fit as its labels, and the priors and sites that give back each
// posterior bit for bit. The functions that load throw InputError at a file that is not sound.
#pragma once

#include "goal/audit.hpp"
#include "model/fitted_model.hpp"
#include "prospect/learner.hpp"
#include "space/bounds.hpp"
#include "store/store.hpp"

namespace prospect {

void store_fit(const FitRecord& fit, Document& document);

/// Returns the stored fit. The document must also hold its classes.
Shared<FitRecord> load_fit(const Document& document);

/// Returns the stored fit with an answer for each of its labels. A checkpoint keeps points only as
/// the model sees them, so except in a pool the answers' queries are empty.
Snapshot load_snapshot(const Document& document);

CostMatrix load_costs(const Document& document);

void store_audit(const Audit& audit, Document& document);
Audit load_audit(const Document& document);

/// With its box and its scaling, the checkpoint of a run in a box is a whole model.
void store_box(const Bounds& bounds, const Scaling& scaling, Document& document);
Bounds load_bounds(const Document& document);
Model load_box_model(const Document& document);

}  // namespace prospect
