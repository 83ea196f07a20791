// Synthetic tables. docs/commands.md defines each.
#pragma once

#include <functional>

#include "core/random.hpp"
#include "table/table.hpp"

namespace prospect {

struct Generator {
  std::string name;
  std::string help;
  Index features;      ///< Before any noise columns.
  Index default_rows;  ///< As published.
  /// Fills the first `features` columns of each row, and returns which rows are positive.
  std::function<std::vector<bool>(Matrix& rows, Rng& rng)> draw;
};

const std::vector<Generator>& generators();

/// Null if there is none of that name.
const Generator* find_generator(std::string_view name);

/// A table labelled 0 and 1. Features beyond the generator's own are standard normal noise.
Table generate(const Generator& generator, Index rows, Index features, Rng& rng);

/// Empties all but `count` labels, drawn at random. Both classes stay if they can.
void keep_labels(Table& table, Index count, Rng& rng);

}  // namespace prospect
