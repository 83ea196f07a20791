// The hyperparameters of the shared model of many classes. One-hot labels are far from Gaussian, so
// the regression's evidence says little. Candidates are judged instead by the log probability that
// they give to each label when it is left out, which costs nothing beyond the factorisation.
#pragma once

#include "model/hyperprior.hpp"
#include "model/multiclass.hpp"

namespace prospect {

/// Returns the model of the examples, fitted on all ranks. It has the best length, noise and
/// sharpness for each of the few best views. If `earlier` is the model of the first examples, its
/// priors are kept until the labels reach a rung: see reaches_rung(). Throws InputError if there
/// are too many labels.
MulticlassModel fit_multiclass(const Hyperprior& hyperprior, Examples examples, Index classes,
                               const MulticlassModel* earlier, Dispatcher& dispatcher);

}  // namespace prospect
