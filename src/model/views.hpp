// The ways in which the default model may measure the distance between two rows. No one way suits
// all tables, so it tries several, and the labels decide among them. They are functions of the
// pool's features alone, and a checkpoint names them but does not hold their maps. So a change to a
// map needs a new ViewKind, and the old one must stay.
#pragma once

#include <vector>

#include "gp/covariance.hpp"

namespace prospect {

/// What the default model must know of a problem, besides its scaled rows.
struct ProblemTraits {
  /// The size of each scaled feature's unit in the user's own. It is empty if that is unknown.
  Vector units{};
  bool differentiable = false;  ///< Whether scores need gradients in x, which rules out maps.
  bool multiclass = false;      ///< Whether the model is the shared one of many classes.
};

/// A view with the shape that goes with it. The median distance between two rows is 1 under it.
struct WeightedView {
  FeatureView view;
  Shape shape;
  double log_weight = 0;  ///< The logarithm of its prior weight.
};

/// Returns the views that suit the pool, the standardised one first. `kernel` is the user's choice,
/// and is not Tanimoto. At most 5,000 rows are read.
std::vector<WeightedView> default_views(const MatrixView& pool, Kernel kernel,
                                        const ProblemTraits& traits);

/// Returns the median distance between two different rows: in L1 for the Laplace shape, and
/// otherwise Euclidean. It is from a fixed sample if there are over 1,000, and 1 if all are equal.
double median_distance(const MatrixView& rows, const FeatureView& view, const Shape& shape = {});

/// Returns at most `most` of the rows, in their order. The draw depends on the two counts alone.
Matrix fixed_sample(const MatrixView& rows, Index most);

}  // namespace prospect
