// Missing numbers, which are NaN until they are imputed.
#pragma once

#include "table/table.hpp"

namespace prospect {

/// Sets each column's `fill` to the mean of the numbers that it has, and its `has_gaps`.
void learn_fills(Table& table);

/// Replaces each NaN by its column's `fill`, with a note.
void fill_gaps(const std::vector<Column>& columns, Matrix& features, const std::string& name,
               const Notes& notes);

}  // namespace prospect
