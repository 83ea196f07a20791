// The boundary between a caller's tables and the model's: they are checked and scaled here, once.
#pragma once

#include "model/scaling.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/problem.hpp"

namespace prospect {

/// Returns the values as a matrix, without a copy. Throws InputError, naming the table as `what`,
/// unless they are whole rows of finite numbers, and `columns` wide if that is given.
Eigen::Map<const Matrix> checked(const Features& features, std::string_view what,
                                 std::optional<Index> columns = {});

/// Returns how a message should refer to a row.
std::string place_of(const Features& features, Index row);

/// Throws InputError at a row that the Tanimoto kernel would misread: one with a feature that is
/// neither 0 nor 1, before or after scaling.
void require_bits(const Features& features, const Scaling& scaling);

/// Returns the scaled rows of a checked table, published to all ranks. If `features` is the only
/// owner of its values and nothing is projected, they are scaled in place.
SharedMatrix scaled(Features features, const Scaling& scaling, Dispatcher& dispatcher);

/// Returns Features that own the matrix, so that scaled() may overwrite it.
Features given_away(Matrix rows);
/// Returns Features that only refer to the matrix, which must outlive them.
inline Features lent(const MatrixView& rows) { return {span_of(rows), rows.cols()}; }

}  // namespace prospect
