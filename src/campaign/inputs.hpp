#pragma once

#include <optional>

#include "prospect/options.hpp"
#include "table/classes.hpp"
#include "table/scaling.hpp"
#include "table/table.hpp"

namespace prospect {

/// A user's table and options, checked against each other and ready to learn from.
struct Inputs {
  Table table;
  Options options;
  Classes classes;
  std::vector<Observation> observations;  ///< The table's own labels.
  Scaling scaling;
  Shared<Matrix> pool;  ///< The table's features, scaled.
};

/// Takes the classes from the table unless they are given. Throws InputError, also if the classes
/// had to be guessed and their order matters.
Inputs prepare_inputs(Table table, const std::optional<Classes>& classes, const Options& options,
                      const Notes& notes);

}  // namespace prospect
