// Reads another table that has a pool's features, whole or in pieces. table.hpp has the interface.
#include <fmt/format.h>

#include <set>

#include "table/arrays.hpp"
#include "table/gaps.hpp"
#include "table/header.hpp"
#include "table/keys.hpp"
#include "table/read_table.hpp"
#include "table/text_pieces.hpp"

namespace prospect {
namespace {

/// Returns whether a cell of the first line is one of the pool's categories.
bool starts_with_category(const CsvReader& csv, const Table& pool) {
  return std::ranges::any_of(pool.columns, [&](const Column& column) {
    return std::ranges::any_of(csv.header(), [&](const std::string& cell) {
      return std::ranges::binary_search(column.levels, key_function(column.match_case)(cell));
    });
  });
}

/// Drops the header of a table whose pool has none. Throws InputError unless it has as many columns
/// as the pool, or lacks only a last column of labels.
void match_headerless(CsvReader& csv, const Table& pool) {
  csv.drop_header();
  const Index width = std::ssize(csv.header());
  if (width == pool.headerless_width ||
      (width + 1 == pool.headerless_width && pool.label_name == fmt::format("x{}", width + 1)))
    return;
  throw InputError(fmt::format(
      "{} has {} columns, but {} has {}; with no header, give the same ones in the same order",
      csv.name(), width, pool.name, pool.headerless_width));
}

/// Checks the other table's width, and fills its gaps.
Table completed(Table other, const Table& pool, const Notes& notes) {
  if (other.features.cols() != pool.width()) {
    throw InputError(
        fmt::format("{} has {} features, but {} has {}; give the same features in the same order",
                    other.name, other.features.cols(), pool.name, pool.width()));
  }
  fill_gaps(pool.columns, other.features, other.name, notes);
  return other;
}

/// Returns the options under which every column is a feature.
TableOptions all_features(const TableOptions& options) {
  return {.labels_elsewhere = true,
          .impute = options.impute,
          .reading = options.reading,
          .weight_column = options.weight_column};
}

/// Reads an array, which may have just the pool's features or all the columns that the pool had.
Table array_like(const std::string& path, const Table& pool, const TableOptions& options,
                 const Notes& notes, std::optional<ArraySlice> some = {}) {
  Table other = read_array_table(path, all_features(options), notes, some);
  if (other.rows() == 0) return other;
  if (other.features.cols() > pool.width() && pool.is_array)
    other = read_array_table(
        path, options, [](const std::string&) {}, some);
  return completed(std::move(other), pool, notes);
}

/// Reads the rows that are left, by the names of the pool's columns.
Table rows_like(CsvReader& csv, const Table& pool, const TableOptions& options,
                const Notes& notes) {
  Roles roles{csv.find(pool.label_name) ? csv.find(pool.label_name) : find_label(csv, options),
              options.id_column ? csv.find(*options.id_column) : std::nullopt};
  if (options.weight_column) roles.kept = {csv.require(*options.weight_column, "--weight-column")};
  Table other = read_rows(csv, {csv, pool, options.impute}, roles, notes);
  other.label_name = pool.label_name;
  return completed(std::move(other), pool, notes);
}

/// Reads a text table from its start. Its columns are matched by name, or in order if the pool is
/// an array or has no header.
Table text_like(CsvReader& csv, const Table& pool, const TableOptions& options,
                const Notes& notes) {
  const auto is_there = [&](const Column& one) { return csv.find(one.name).has_value(); };
  if (!csv.declared().sparse && !std::ranges::all_of(pool.columns, is_there)) {
    if (pool.is_array) {
      TableOptions plain = all_features(options);
      plain.no_header = header_is_a_row(csv, options, [](const std::string&) {});
      if (csv.reading().rules == 1) return completed(read_table(csv, plain, notes), pool, notes);
      Table other = completed(read_with_gaps(csv, plain, notes), pool, notes);
      Index feature = 0;  // Later pieces of the file are read by these columns.
      for (Column& column : other.columns)
        column.fill = pool.columns[std::exchange(feature, feature + column.width)].fill;
      return other;
    }
    if (pool.headerless_width > 0 &&
        (header_is_a_row(csv, options, notes) || starts_with_category(csv, pool)))
      match_headerless(csv, pool);
  }
  csv.require_rows();
  return rows_like(csv, pool, options, notes);
}

/// Returns notes that pass over any which differs from an earlier one only in its numbers.
Notes first_of_each_kind(const Notes& notes) {
  return [&notes, said = std::set<std::string>(), warned = false](const std::string& text) mutable {
    std::string kind = text;
    std::erase_if(kind, [](char c) { return c >= '0' && c <= '9'; });
    if (said.insert(kind).second) return notes(text);
    if (!std::exchange(warned, true))
      notes("the table is read in pieces, and later ones have more such cells");
  };
}

}  // namespace

Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options,
                      const Notes& notes) {
  if (is_array_file(path, options.reading)) return array_like(path, pool, options, notes);
  CsvReader csv(path, options.reading);
  return text_like(csv, pool, options, notes);
}

void read_pieces_like(const std::string& path, const Table& pool, const TableOptions& options,
                      const Notes& notes, const std::function<void(Table&)>& take) {
  const Notes distinct_notes = first_of_each_kind(notes);
  if (is_array_file(path, options.reading)) {
    for (ArraySlice some{0, std::max<Index>(500'000 / pool.width(), 1024)};;
         some.first += some.most) {
      Table piece = array_like(path, pool, options, distinct_notes, some);
      if (piece.rows() == 0) return;
      take(piece);
    }
  }

  TextPieces text(path);
  const std::string start = text.next();
  std::optional<CsvReader> csv(std::in_place, text.name(), start, kDelimiters, options.reading);
  if (!text.done() && !csv->can_be_fed())
    csv.emplace(text.name(), start + text.rest(), kDelimiters, options.reading);
  Table piece = text_like(*csv, pool, options, distinct_notes);
  const Table first = piece.without_rows();  // It has the file's own names for an array's columns.
  for (Index rows = 0;; piece = rows_like(*csv, first, options, distinct_notes)) {
    piece.first_row = std::exchange(rows, rows + piece.rows());
    if (piece.rows() > 0) take(piece);
    if (text.done()) return;
    csv->feed(text.next());
  }
}

}  // namespace prospect
