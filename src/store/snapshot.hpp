// The parts of a checkpoint that describe its model: the fit, the costs, the audit and the box.
// A fit is stored as its labels, with the priors and sites that give back each posterior bit for
// bit. The functions that load throw InputError if a value is missing or inconsistent.
#pragma once

#include "goal/audit.hpp"
#include "model/fitted_model.hpp"
#include "prospect/learner.hpp"
#include "space/bounds.hpp"
#include "store/store.hpp"

namespace prospect {

/// Writes the group /model, and for a stream its position and its window.
void store_fit(const FitRecord& fit, Document& document);

/// Returns the stored fit. The document must also hold its classes.
Shared<FitRecord> load_fit(const Document& document);

/// Returns the stored fit with an answer for each of its labels. A checkpoint keeps points only as
/// the model sees them, so except in a pool the answers' queries are empty.
Snapshot load_snapshot(const Document& document);

CostMatrix load_costs(const Document& document);

/// These write and read the group /audit.
void store_audit(const Audit& audit, Document& document);
Audit load_audit(const Document& document);

/// These write and read the group /bounds. store_box() adds the scaling of the parameters.
void store_box(const Bounds& bounds, const Scaling& scaling, Document& document);
Bounds load_bounds(const Document& document);

/// Returns the model of a run in a box. Its checkpoint holds the points and the scaling, so it
/// needs no table.
Model load_box_model(const Document& document);

}  // namespace prospect
