// Each run of a study draws its pool, its test set and its first labels from the Design.
#pragma once

#include "study/design.hpp"

namespace prospect {

/// A Trial is one run's data, scaled by its pool alone. Every strategy gets the same trial, so
/// differences are paired.
struct Trial {
  SharedMatrix pool;
  Matrix unscaled_pool;
  std::vector<Label> truth;  ///< The label of each row of the pool, by row.
  std::vector<Label> start;  ///< The labels that are known at the start.
  SharedMatrix test;
  Rows test_classes;
  CostMatrix costs;
  Vector bayes;  ///< With a generator, each test row's true probability of being positive.
  /// If the model may learn from numbers, these are set. A value is NaN where there is only a
  /// class.
  std::optional<Numbers> numbers;
  Vector values;
  Vector test_values;
};

/// Returns the trial of that run. It follows from the arguments alone, so any rank can draw it.
Trial draw_trial(const Design& design, const ModelOptions& model, std::uint64_t seed, Index run);

/// Returns the scaled rows that hindsight tunes on: all of a table's labelled rows, or `count` from
/// a generator.
Examples hindsight_rows(const Design& design, const ModelOptions& model, std::uint64_t seed,
                        Index count);

}  // namespace prospect
