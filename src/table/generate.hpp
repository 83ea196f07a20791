// Synthetic tables. docs/commands.md defines each.
#pragma once

#include <functional>

#include "base/random.hpp"
#include "table/table.hpp"

namespace prospect {

constexpr Index kMostGeneratedFeatures = 100'000;
constexpr Index kMostGeneratedValues = 2'000'000'000;

/// Only the block tables depend on the purpose. Their block is in a pool, but not in a test set.
enum class Purpose { kPool, kTest };

/// A family of synthetic tables with two classes.
struct Generator {
  std::string name;
  std::string help;
  Index features;      ///< The number of features, without any columns of noise.
  Index default_rows;  ///< The size of the published table.
  /// Fills the first `features` columns of each row, and returns which rows are positive.
  std::function<std::vector<bool>(Matrix& rows, Rng& rng, Purpose purpose)> draw;
  /// Returns the true probability that a test row is positive.
  std::function<double(const double* row)> probability;
};

const std::vector<Generator>& generators();

/// Returns the generator of that name, or null if there is none.
const Generator* find_generator(std::string_view name);

/// Draws a table labelled 0 and 1. Features beyond the generator's own are standard normal noise.
Table generate(const Generator& generator, Index rows, Index features, Rng& rng,
               Purpose purpose = Purpose::kPool);

/// Empties all but `count` labels, drawn at random. Both classes stay if they can.
void keep_labels(Table& table, Index count, Rng& rng);

}  // namespace prospect
