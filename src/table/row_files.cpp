#include "table/row_files.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>
#include <unordered_map>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/arrays.hpp"
#include "table/row_check.hpp"
#include "table/text_file.hpp"

namespace prospect {
namespace {

/// Finds the row for an id or a row number.
class RowIndex {
 public:
  RowIndex(const CsvReader& csv, const Table& pool, bool by_id)
      : csv_(csv), pool_(pool), by_id_(by_id) {
    for (Index row = 0; by_id && row < pool.rows(); ++row) {
      const std::string id = composed(pool.ids[row]);
      rows_.emplace(id, row);
      // The output escapes and guards an id. A spreadsheet may drop the guard, or rewrite 007 as 7.
      const std::string escaped = escaped_cell(id);
      const std::string guarded = looks_like_formula(id) ? '\'' + escaped : escaped;
      for (const std::string& form :
           std::set{escaped, guarded, is_numeral(id) ? label_key(id) : id}) {
        if (form != id) rewritten_.emplace(form, row);
      }
    }
  }

  /// Returns the row, or throws InputError. `hints` are the row numbers on the same line, which
  /// decide between ids that are written alike.
  [[nodiscard]] Index operator()(std::string_view key, const Rows& hints = {}) const {
    if (!by_id_) {
      if (const std::optional<Index> row = row_number(key)) return *row;
      throw InputError(
          fmt::format("{}: {} is no row of {}; give 0 to {}, or use ids with --id-column",
                      csv_.place(), quote(key), pool_.name, pool_.rows() - 1));
    }
    Rows found = listed(rows_, composed(key));
    const Rows rewritten = listed(rewritten_, composed(key));
    const auto is_hinted = [&](Index row) { return std::ranges::count(hints, row) > 0; };
    if (csv_.reading().rules > 1 && std::ranges::none_of(found, is_hinted) &&
        std::ranges::count_if(rewritten, is_hinted) == 1 && found.size() == 1)
      return *std::ranges::find_if(rewritten, is_hinted);
    if (found.empty()) found = rewritten;
    if (found.empty() && is_numeral(key)) found = listed(rows_, label_key(key));
    if (found.empty() || key.empty()) {
      throw InputError(fmt::format("{}: no row of {} has the id {}; correct it, or remove the line",
                                   csv_.place(), pool_.name, quote(key)));
    }
    if (found.size() > 1) {
      throw InputError(fmt::format("{}: the id {} stands at both {} and {}; give each row its own",
                                   csv_.place(), quote(key), pool_.place(found[0]),
                                   pool_.place(found[1])));
    }
    return found[0];
  }

  /// Returns the row numbers that the present line has in these columns.
  [[nodiscard]] Rows numbers_in(std::initializer_list<std::optional<Index>> columns) const {
    Rows rows;
    for (const std::optional<Index> column : columns) {
      if (const auto row = column ? row_number(csv_.cell(*column)) : std::nullopt)
        rows.push_back(*row);
    }
    return rows;
  }

 private:
  using Ids = std::unordered_multimap<std::string, Index>;

  static Rows listed(const Ids& ids, const std::string& key) {
    Rows rows;
    for (auto [one, end] = ids.equal_range(key); one != end; ++one) rows.push_back(one->second);
    return united(rows, {});
  }

  /// Returns the cell as a row of the pool. "1,000" is none, as its comma may separate thousands.
  [[nodiscard]] std::optional<Index> row_number(std::string_view cell) const {
    const double row = parse_number(label_key(cell)).value_or(-1);
    if (row >= 0 && row < static_cast<double>(pool_.rows()) && row == std::floor(row))
      return std::llround(row);
    return {};
  }

  const CsvReader& csv_;
  const Table& pool_;
  bool by_id_;
  Ids rows_;
  Ids rewritten_;  ///< The other forms in which each id may come back.
};

/// The column by which a file names its rows.
struct KeyColumn {
  Index column = 0;
  bool by_id = false;
  bool headless = false;  ///< The first line, too, names a row.
};

/// Finds the column of ids, or else of row numbers. With `bare`, a lone column holds the keys
/// whatever its first line says. Throws InputError if there is no such column.
KeyColumn find_keys(const CsvReader& csv, const Table& pool, const TableOptions& options,
                    bool bare) {
  const bool has_ids = !pool.ids.empty();
  const std::string own = options.id_column.value_or("");
  // In prospect's output the ids are under "id", and "row" and "line" are something else.
  const bool clashes = lowercase(own) == "row" || lowercase(own) == "line";
  std::vector<std::string> names = {clashes ? "id" : own, own, "id"};
  if (csv.reading().rules > 1 && !own.empty()) {
    const std::string shown = shown_heading(own);
    if (shown != own && is_own_output(csv, pool)) names = {"id"};
    if (shown != own && !PoolColumn::find(pool, shown)) names.insert(names.begin(), shown);
  }
  for (const std::string& name : names) {
    if (const auto column = has_ids ? csv.find(name) : std::nullopt) return {*column, true};
  }
  if (const auto column = csv.find("row")) return {*column};
  if (bare && csv.header().size() == 1) return {0, has_ids, true};
  throw InputError(
      fmt::format("{} does not say which rows it means: its columns are {}; give it a column {}",
                  csv.name(), quote_all(csv.header()),
                  has_ids ? quote(own) : "'row', or name the pool's ids with --id-column"));
}

/// Calls take(row) at each line, once the rest of the line has been checked against that row.
///
/// An objection that is not decisive draws one warning. So does any under rules 1, as the
/// checkpoint that asks for them was made with these labels and must still open.
void each_named_row(CsvReader& csv, const Table& pool, const KeyColumn& keys, const Notes& notes,
                    const std::function<void(Index)>& take) {
  const RowIndex row_of(csv, pool, keys.by_id);
  if (keys.headless) take(row_of(csv.header()[0]));
  const RowCheck check(csv, pool, keys.column, keys.by_id);
  const std::optional<Index> numbers = csv.find("row");
  bool warned = !notes;
  while (csv.next()) {
    const Index row = row_of(csv.cell(keys.column), row_of.numbers_in({numbers}));
    if (const std::string objection = check.objection(row); !objection.empty()) {
      if (csv.reading().rules > 1 && check.is_decisive(row))
        throw InputError(fmt::format("{}: {}", csv.place(), objection));
      if (!std::exchange(warned, true)) {
        notes(fmt::format("warning: {}: {}. The file is joined by {} all the same", csv.place(),
                          objection, quote(csv.header()[keys.column])));
      }
    }
    take(row);
  }
}

/// Reads a held table whose one column has a cell for each row of the pool.
LabelCells read_label_list(CsvReader& csv, const Table& pool) {
  LabelCells labels{csv.name(), {}};
  Index row = 0;
  for (; csv.next(); ++row) {
    if (!csv.cell(0).empty()) labels.entries.push_back({row, std::string(csv.cell(0)), 0});
  }
  if (row == pool.rows()) return labels;
  throw InputError(fmt::format(
      "{} has {} labels, but {} has {} rows; give one for each row, missing where unknown",
      csv.name(), row, pool.name, pool.rows()));
}

bool is_blank_file(const std::string& name, const std::string& bytes, const Reading& reading) {
  return trim(decode_text(name, bytes, reading)).empty();
}

/// Reads a pair of items from the columns `first` and `second` of each line that is filled in.
std::vector<Judgement> read_pair_columns(const std::string& path, const Table& items,
                                         const std::string& first, const std::string& second,
                                         bool by_id) {
  std::string bytes = read_file(path);
  if (is_blank_file(printable(path), bytes, items.reading)) return {};
  CsvReader csv(printable(path), std::move(bytes), kDelimiters, items.reading);
  const Index winner = csv.require(first, "one item of each pair");
  const Index loser = csv.require(second, "the other");
  const std::array ids = {csv.find("id_a"), csv.find("id_b")};
  const std::array numbers = {csv.find("row_a"), csv.find("row_b")};
  if (!by_id && ids[0])
    throw InputError(csv.name() + " names its items by id; give the same --id-column again");
  const RowIndex row_of(csv, items, by_id);
  std::vector<Judgement> all;
  while (csv.next()) {
    if (csv.cell(winner).empty() && csv.cell(loser).empty()) continue;  // It is not judged yet.
    Rows asked = row_of.numbers_in({numbers[0], numbers[1]});
    const Judgement one{row_of(csv.cell(winner), asked), row_of(csv.cell(loser), asked)};
    if (one.winner == one.loser) {
      throw InputError(fmt::format("{}: {} is compared with itself; correct it, or remove the line",
                                   csv.place(), quote(csv.cell(winner))));
    }
    all.push_back(one);
    if (items.reading.rules == 1) continue;
    const bool named = ids[0] && ids[1] && !csv.cell(*ids[0]).empty();
    if (named) asked = {row_of(csv.cell(*ids[0]), asked), row_of(csv.cell(*ids[1]), asked)};
    if (asked.size() < 2 || united(asked, {}) == united({one.winner, one.loser}, {})) continue;
    throw InputError(fmt::format(
        "{}: {} and {} are not the two items in {}; {}", csv.place(), quote(csv.cell(winner)),
        quote(csv.cell(loser)), named ? "'id_a' and 'id_b'" : "'row_a' and 'row_b'",
        by_id && !named ? "if they are row numbers, leave out --id-column, and if they are ids, "
                          "remove those columns"
                        : "correct the line"));
  }
  return all;
}

}  // namespace

Rows read_row_list(const std::string& path, const Table& pool, const TableOptions& options,
                   const Notes& notes) {
  const std::string bytes = read_file(path);
  if (is_blank_file(printable(path), bytes, options.reading)) return {};
  // The spaces in a bare list are within its ids.
  const CsvReader spaced(printable(path), bytes, kDelimiters, options.reading);
  const bool headed = spaced.find("row") || spaced.find(options.id_column.value_or("id"));
  CsvReader csv(printable(path), bytes, headed ? kDelimiters : "\t;,", options.reading);
  Rows rows;
  each_named_row(csv, pool, find_keys(csv, pool, options, true), notes,
                 [&](Index row) { rows.push_back(row); });
  return united(std::move(rows), {});
}

std::vector<Judgement> read_judgements(const std::string& path, const Table& items) {
  return read_pair_columns(path, items, "winner", "loser", !items.ids.empty());
}

std::vector<Judgement> read_open_pairs(const std::string& path, const Table& items) {
  const bool by_id = !items.ids.empty();
  return read_pair_columns(path, items, by_id ? "id_a" : "row_a", by_id ? "id_b" : "row_b", by_id);
}

LabelCells read_label_file(const std::string& path, const Table& pool, const TableOptions& options,
                           const Notes& notes) {
  if (is_array_file(path, options.reading)) return read_array_labels(path, pool, options.reading);
  CsvReader csv(path, options.reading);
  if (csv.declared().exact) return read_label_list(csv, pool);
  const KeyColumn keys = find_keys(csv, pool, options, false);
  const std::string name = options.label_column.value_or(pool.label_name);
  const auto column = csv.find(name) ? csv.find(name) : csv.find("label");
  if (!column) {
    throw InputError(
        fmt::format("{} has no column {}; its columns are {}. Rename one, or give --label-column",
                    csv.name(), quote(name), quote_all(csv.header())));
  }
  LabelCells labels{csv.name(), {}};
  each_named_row(csv, pool, keys, notes, [&](Index row) {
    if (!csv.cell(*column).empty())
      labels.entries.push_back({row, std::string(csv.cell(*column)), csv.line()});
  });
  return labels;
}

}  // namespace prospect
