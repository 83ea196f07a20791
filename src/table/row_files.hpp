// Files that name a pool's rows. They do so by id where both have one, else by the column `row`.
// The output of `suggest` is such a file.
#pragma once

#include "table/classes.hpp"
#include "table/table.hpp"

namespace prospect {

/// Returns the rows listed, ascending. A bare column of ids or row numbers needs no header. Throws
/// InputError at a row that the pool does not have, or that the rest of its line contradicts.
Rows read_row_list(const std::string& path, const Table& pool, const TableOptions& options,
                   const Notes& notes = {});

/// Reads such a file with a label on each line, or else an array with a label for each row.
LabelCells read_label_file(const std::string& path, const Table& pool, const TableOptions& options,
                           const Notes& notes = {});

/// The outcome of comparing two items, which are given by their rows.
struct Judgement {
  Index winner;
  Index loser;
};

/// Reads the columns `winner` and `loser`, which hold ids if the items have them, else row numbers.
/// Where the file also has the pair that `compare` printed, they must be its two items.
std::vector<Judgement> read_judgements(const std::string& path, const Table& items);

/// Reads the pairs that `compare` printed. In each, `winner` and `loser` are only the two items.
std::vector<Judgement> read_open_pairs(const std::string& path, const Table& items);

}  // namespace prospect
