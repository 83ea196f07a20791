// Files that speak of a pool's rows: by id where both have one, else by the column `row`. The
// output of `suggest` is such a file.
#pragma once

#include "table/classes.hpp"
#include "table/table.hpp"

namespace prospect {

/// The rows listed, ascending. A bare column of ids or row numbers needs no header. Throws
/// InputError at one that the pool does not have.
Rows read_row_list(const std::string& path, const Table& pool, const TableOptions& options);

/// Likewise, with the label that each line gives; or an array with a label for each row.
LabelCells read_label_file(const std::string& path, const Table& pool, const TableOptions& options);

struct Judgement {
  Index winner;
  Index loser;
};

/// The columns `winner` and `loser`: ids if the items have them, else row numbers.
std::vector<Judgement> read_judgements(const std::string& path, const Table& items);

/// Likewise the pairs that `compare` printed, in no order of merit.
std::vector<Judgement> read_open_pairs(const std::string& path, const Table& items);

}  // namespace prospect
