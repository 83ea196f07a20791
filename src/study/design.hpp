// A design says what a study is run on, and how each run draws its pool, its test set and its first
// labels.
#pragma once

#include "gp/posterior.hpp"
#include "table/reading.hpp"

namespace prospect {

struct Design {
  std::string generator;  ///< If set, every run draws new rows from it, and `data` is empty.
  Index features = 0;
  Examples data;  ///< These rows are in the user's units.
  /// If it is empty, a run is tested on the rows outside its pool or fold.
  Examples test;
  /// If there are folds, run r draws its pool from fold r modulo their number.
  std::vector<Rows> folds;
  CostMatrix costs;
  Index pool_size = 0;
  std::optional<Index> test_size{};  ///< If set, each run tests on at most this many rows.
  /// If set, a run starts from this many labels: the first rows of its fold, or else random ones.
  /// Otherwise it starts from a random label of each class.
  std::optional<Index> start{};
  /// If the rows have values, these gave them their classes.
  std::optional<double> threshold{};
  Numbers::Side positive = Numbers::Side::kAbove;

  void fields(auto& archive) {
    archive(generator, features, data, test, folds, costs, pool_size, test_size, start, threshold,
            positive);
  }

  /// Returns the rows of `data` that have a label.
  [[nodiscard]] Rows known() const;

  /// Throws InputError if some run could not have a pool of every class and a test set.
  void validate() const;
};

/// A Trial is one run's data, scaled by its pool alone. Every strategy gets the same trial, so
/// differences are paired.
struct Trial {
  SharedMatrix pool;
  Matrix unscaled_pool;
  std::vector<Label> truth;  ///< This holds the label of each row of the pool, by row.
  std::vector<Label> start;  ///< This holds the labels that are known at the start.
  SharedMatrix test;
  Rows test_classes;
  CostMatrix costs;
  Vector bayes;  ///< With a generator, this is the true probability of each test row.
  /// If the model may learn from numbers, these are set. A value is NaN where there is only a
  /// class.
  std::optional<Numbers> numbers;
  Vector values;
  Vector test_values;
};

Trial draw_trial(const Design& design, const ModelOptions& model, std::uint64_t seed, Index run);

/// Returns the scaled rows that hindsight tunes on: all of a table's labelled rows, or `count` from
/// a generator.
Examples hindsight_rows(const Design& design, const ModelOptions& model, std::uint64_t seed,
                        Index count);

/// Reads lines of row numbers, one line a fold, and keeps their order. Throws InputError.
std::vector<Rows> read_folds(const std::string& path, const Examples& data,
                             const Reading& reading = {});

}  // namespace prospect
