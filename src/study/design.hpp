// A design says what a study is run on, and how each run draws its pool, its test set and its first
// labels.
#pragma once

#include "gp/posterior.hpp"
#include "table/reading.hpp"

namespace prospect {

struct Design {
  std::string generator;  ///< If set, every run draws new rows from it, and `data` is empty.
  Index features = 0;     ///< The number of features in a row.
  Examples data;  ///< The table's rows, in the user's units. A class below 0 means no label.
  /// The test rows. If there are none, a run is tested on the labelled rows outside its pool or
  /// fold.
  Examples test;
  /// If there are folds, run r draws its pool from fold r modulo their number.
  std::vector<Rows> folds;
  CostMatrix costs;
  Index pool_size = 0;
  std::optional<Index> test_size{};  ///< If set, each run tests on at most this many rows.
  /// If set, a run starts from this many labels: the first rows of its fold, or else random ones.
  /// Otherwise it starts from a random label of each class.
  std::optional<Index> start{};
  /// If the rows have numeric answers, the threshold and the side that gave them their classes.
  std::optional<double> threshold{};
  Numbers::Side positive = Numbers::Side::kAbove;

  void fields(auto& archive) {
    archive(generator, features, data, test, folds, costs, pool_size, test_size, start, threshold,
            positive);
  }

  /// Returns the rows of `data` that have a label.
  [[nodiscard]] Rows known() const;

  /// Returns the size of the smallest pool that a run can have, as a fold may be below `pool_size`.
  [[nodiscard]] Index smallest_pool() const;

  /// Throws InputError if some run could not have a pool of every class and a test set.
  void validate() const;
};

/// Reads lines of row numbers, one line a fold, and keeps their order. Rows that have no label are
/// left out. Throws InputError.
std::vector<Rows> read_folds(const std::string& path, const Examples& data,
                             const Reading& reading = {});

}  // namespace prospect
