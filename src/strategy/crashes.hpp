// A query on which the oracle crashes teaches the model nothing, so its doubt there stays, and a
// strategy would ask there for ever. A second classifier learns where the crashes are.
#pragma once

#include "model/pool_state.hpp"

namespace prospect {

/// Returns the model of the crashes at these scaled points, against the state's labelled rows.
CrashModel fit_crashes(const Shared<Hyperprior>& hyperprior, const PoolState& state,
                       const Matrix& crashed, Dispatcher& dispatcher);

/// Returns those of the ascending rows that are unlikely to crash. The more queries have crashed,
/// the less of a chance is taken; but the safest quarter of the rows always pass. A few crashes
/// cannot show a region that lies all around, so while they are over a tenth of the queries, the
/// rows farthest from any answer are left out too.
Rows reliable_rows(const PoolState& state, Rows rows, Dispatcher& dispatcher);

}  // namespace prospect
