// A saved model is all that it takes to go from the cells of a table to predictions.
#pragma once

#include "model/fitted_model.hpp"
#include "space/bounds.hpp"
#include "store/checkpoint.hpp"
#include "table/classes.hpp"
#include "table/table.hpp"

namespace prospect {

struct SavedModel {
  Table pool;  ///< It has the pool's columns, and none of its rows.
  Classes classes;
  std::optional<Bounds> bounds;
  std::optional<Numbers> numbers;  ///< It is set if labels are numbers.
  Identity options;  ///< The options that named the pool's columns; other tables default to them.
  /// The share of the pool's rows that have the features of some other row that was fitted.
  double repeats = 0;
  FittedModel fitted;

  /// Returns whether a decision means something. It does not without a threshold.
  [[nodiscard]] bool has_classes() const { return !numbers || numbers->threshold; }

  /// Replaces the file atomically. Throws InputError if it is one of prospect's of another kind.
  void write(const std::string& path) const;

  /// Throws InputError if the file is damaged, or is no saved model.
  static SavedModel read(const std::string& path, const Runtime& runtime);
};

}  // namespace prospect
