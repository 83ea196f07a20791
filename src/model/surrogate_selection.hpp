// The default model of numeric answers tunes several forms, and keeps the few most probable.
#pragma once

#include "model/surrogate_tuning.hpp"

namespace prospect {

/// Returns the surrogate of the examples, tuned on all ranks. It is a function of the examples in
/// their order: `earlier`, which may be null, is the surrogate of the first examples, and only
/// saves work. Throws InputError if there are too many examples.
Surrogate fit_surrogate(const SurrogateHyperprior& hyperprior, Examples examples,
                        const Surrogate* earlier, Dispatcher& dispatcher);

}  // namespace prospect
