// Avoiding queries on which the oracle crashes. Such a query teaches the model nothing, so its
// uncertainty there stays, and a strategy would ask nearby for ever. A second classifier learns
// where the crashes are.
#pragma once

#include "model/pool_state.hpp"

namespace prospect {

/// Fits a classifier that separates the scaled points `crashed` from the state's labelled rows.
CrashModel fit_crashes(const Shared<Hyperprior>& hyperprior, const PoolState& state,
                       const Matrix& crashed, Dispatcher& dispatcher);

/// Returns those of the ascending `rows` that are unlikely to crash. The allowed probability of a
/// crash falls as the crash rate rises, but the safest quarter of the rows always pass that test. A
/// few crashes cannot outline a region that surrounds the answers, so while over a tenth of the
/// queries have crashed, the rows farthest from any answer are dropped too.
Rows reliable_rows(const PoolState& state, Rows rows, Dispatcher& dispatcher);

}  // namespace prospect
