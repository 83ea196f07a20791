// Learns a length scale for each feature (automatic relevance determination). A feature's weight
// multiplies its term in the distance, and its logarithm is a priori standard normal. So the
// weights stay near 1 until the labels show otherwise, and a weighted view competes with its plain
// one only after paying its log prior.
#pragma once

#include <functional>

#include "gp/covariance.hpp"

namespace prospect {

/// With fewer labels than this, no weights are learned.
constexpr Index kFewestForWeights = 12;

struct WeightedFeatures {
  Vector length_scale;
  double log_prior = 0;  ///< The log prior of the weights, less that of weights of 1.
};

/// Returns the log evidence under a covariance, and sets its gradient in the log lengths.
using LengthEvidence = std::function<double(const Covariance& k, Vector& gradient)>;

/// Returns whether the view's distance is a sum with one term for each of the user's features.
inline bool can_weigh_features(const FeatureView& view) {
  return view.axes.rows() == 0 && !view.neighbours;
}

/// Returns the most probable lengths near those of `plain`, from about ten calls of `evidence`.
WeightedFeatures weigh_features(const Covariance& plain, const LengthEvidence& evidence);

}  // namespace prospect
