// What a study is run on, and how each run draws its pool, its test set and its first labels.
#pragma once

#include "gp/posterior.hpp"
#include "table/reading.hpp"

namespace prospect {

struct Design {
  std::string generator;  ///< If set, every run draws new rows from it, and `data` is empty.
  Index features = 0;
  Examples data;            ///< In the user's units.
  Examples test;            ///< If empty, a run is tested on the rows outside its pool or fold.
  std::vector<Rows> folds;  ///< If any, run r draws its pool from fold r modulo their number.
  CostMatrix costs;
  Index pool_size = 0;
  std::optional<Index> test_size{};  ///< If set, each run tests on at most this many rows.
  bool cold_start = false;  ///< Runs start with no label, rather than with one of each class.

  void fields(auto& archive) {
    archive(generator, features, data, test, folds, costs, pool_size, test_size, cold_start);
  }

  /// The rows of `data` that have a label.
  [[nodiscard]] Rows known() const;

  /// Throws InputError if some run could not have a pool of every class and a test set.
  void validate() const;
};

/// One run's data, scaled by its pool alone. Every strategy gets the same, so differences are
/// paired.
struct Trial {
  SharedMatrix pool;
  std::vector<Label> truth;  ///< The label of each row of the pool, by row.
  std::vector<Label> start;  ///< One random label of each class, or none.
  SharedMatrix test;
  Rows test_classes;
  CostMatrix costs;
  Vector bayes;  ///< The true probability of each test row, where the generator gives it.
};

Trial draw_trial(const Design& design, const ModelOptions& model, std::uint64_t seed, Index run);

/// The rows that hindsight tunes on, scaled: all of a table's, or `count` from a generator.
Examples hindsight_rows(const Design& design, const ModelOptions& model, std::uint64_t seed,
                        Index count);

/// Reads lines of row numbers, one line a fold. Throws InputError.
std::vector<Rows> read_folds(const std::string& path, const Examples& data,
                             const Reading& reading = {});

}  // namespace prospect
