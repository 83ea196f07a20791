// Classes from Gaussian processes with a probit likelihood. Two classes need one classifier. With
// more classes, each has a classifier against the rest, and their probabilities are scaled to sum
// to 1. The default for more than two classes is instead the shared model of multiclass.hpp.
#pragma once

#include "model/hyperprior.hpp"
#include "model/predict.hpp"
#include "prospect/model.hpp"

namespace prospect {

/// A mixture for each classifier.
using Mixtures = std::vector<Shared<Mixture>>;

/// Fits a mixture for each of the `positives` against the rest, on all ranks. Unless `earlier` is
/// empty, it holds the mixtures for the first of the examples, and the fit starts from them. Throws
/// InputError if the labels are too many.
Mixtures fit_mixtures(const Shared<Hyperprior>& hyperprior, const Examples& examples,
                      const Rows& positives, const Mixtures& earlier, Dispatcher& dispatcher,
                      const Notes& notes);

/// The model of one class against the rest, with its marginals at the pool and at the targets.
struct Classifier {
  Index positive = 1;
  Costs costs;
  Shared<Mixture> mixture;
  Shared<Marginals> pool{};     ///< The marginals of the pool, or null until they are needed.
  Shared<Marginals> targets{};  ///< The marginals of the targets' table, often the pool.
  /// The pool's moments from before the last labels. Updating them is far cheaper than predicting.
  EarlierMoments earlier{};
};

using Classifiers = std::vector<Classifier>;

/// Returns a classifier for each mixture, without marginals.
Classifiers classifiers_of(const Mixtures& mixtures, const CostMatrix& costs);

/// Returns each class's probability, given each classifier's p.
Vector class_probabilities(const Vector& p);

/// Returns each class's probability at a row of the pool, or of the targets if `table` says so. The
/// classifiers must have those marginals.
Vector class_probabilities(const Classifiers& classifiers, Index row,
                           Shared<Marginals> Classifier::*table = &Classifier::pool);

/// Returns the one probability that is reported for a row: that of the positive class if there are
/// two classes, and otherwise that of the decision.
double shown_probability(const Vector& p, const CostMatrix& costs);

/// Returns the public form of the classifiers' pool marginals.
Predictions predictions_of(const Classifiers& classifiers, const CostMatrix& costs);

}  // namespace prospect
