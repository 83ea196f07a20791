#include "table/row_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/arrays.hpp"
#include "table/csv_reader.hpp"
#include "table/text_file.hpp"

namespace prospect {
namespace {

/// From an id or a row number to the row.
class RowIndex {
 public:
  RowIndex(const CsvReader& csv, const Table& pool, bool by_id)
      : csv_(csv), pool_(pool), by_id_(by_id) {
    for (Index row = 0; by_id && row < pool.rows(); ++row)
      rows_.emplace(composed(pool.ids[row]), row);
  }

  [[nodiscard]] Index operator()(std::string_view key) const {
    if (!by_id_) {
      const double row = parse_number(key).value_or(-1);
      if (row >= 0 && row < static_cast<double>(pool_.rows()) && row == std::floor(row))
        return std::llround(row);
      throw InputError(
          fmt::format("{}: {} is no row of {}; give 0 to {}, or use ids with --id-column",
                      csv_.place(), quote(key), pool_.name, pool_.rows() - 1));
    }
    if (!rows_.contains(composed(key))) key = unguarded(key);
    const auto [first, end] = rows_.equal_range(composed(key));
    if (first == end || key.empty()) {
      throw InputError(fmt::format("{}: no row of {} has the id {}; correct it, or remove the line",
                                   csv_.place(), pool_.name, quote(key)));
    }
    if (std::next(first) != end) {
      throw InputError(fmt::format("{}: the id {} stands at both {} and {}; give each row its own",
                                   csv_.place(), quote(key), pool_.place(std::next(first)->second),
                                   pool_.place(first->second)));
    }
    return first->second;
  }

 private:
  const CsvReader& csv_;
  const Table& pool_;
  bool by_id_;
  std::unordered_multimap<std::string, Index> rows_;
};

/// The column by which a file names its rows.
struct KeyColumn {
  Index column = 0;
  bool by_id = false;
  bool headless = false;  ///< The first line, too, names a row.
};

/// With `bare`, a lone column holds the keys whatever it is called.
KeyColumn find_keys(const CsvReader& csv, const Table& pool, const TableOptions& options,
                    bool bare) {
  const bool has_ids = !pool.ids.empty();
  // In our own output the ids are under "id", and "row" and "line" are something else.
  const std::string own = options.id_column.value_or("");
  const bool clashes = lowercase(own) == "row" || lowercase(own) == "line";
  for (const std::string& name : {clashes ? "id" : own, own, std::string("id")}) {
    if (const auto column = has_ids ? csv.find(name) : std::nullopt) return {*column, true};
  }
  if (const auto column = csv.find("row")) return {*column};
  if (bare && csv.header().size() == 1) return {0, has_ids, true};
  throw InputError(
      fmt::format("{} does not say which rows it means: its columns are {}; give it a column {}",
                  csv.name(), quote_all(csv.header()),
                  has_ids ? quote(own) : "'row', or name the pool's ids with --id-column"));
}

std::vector<Judgement> read_two(const std::string& path, const Table& items,
                                const std::string& first, const std::string& second, bool by_id) {
  std::string text = decode_text(printable(path), read_file(path));
  if (trim(text).empty()) return {};
  CsvReader csv(printable(path), std::move(text));
  const Index winner = csv.require(first, "one item of each pair");
  const Index loser = csv.require(second, "the other");
  if (!by_id && csv.find("id_a"))
    throw InputError(csv.name() + " names its items by id; give the same --id-column again");
  const RowIndex row_of(csv, items, by_id);
  std::vector<Judgement> all;
  while (csv.next()) {
    all.push_back({row_of(csv.cell(winner)), row_of(csv.cell(loser))});
    if (all.back().winner != all.back().loser) continue;
    throw InputError(fmt::format("{}: {} is compared with itself; correct it, or remove the line",
                                 csv.place(), quote(csv.cell(winner))));
  }
  return all;
}

}  // namespace

Rows read_row_list(const std::string& path, const Table& pool, const TableOptions& options) {
  const std::string text = decode_text(printable(path), read_file(path));
  if (trim(text).empty()) return {};
  // The spaces in a bare list are within its ids.
  const CsvReader spaced(printable(path), text);
  const bool headed = spaced.find("row") || spaced.find(options.id_column.value_or("id"));
  CsvReader csv(printable(path), text, headed ? kDelimiters : "\t;,");
  const KeyColumn keys = find_keys(csv, pool, options, true);
  const RowIndex row_of(csv, pool, keys.by_id);
  Rows rows;
  if (keys.headless) rows.push_back(row_of(csv.header()[0]));
  while (csv.next()) rows.push_back(row_of(csv.cell(keys.column)));
  return united(std::move(rows), {});
}

std::vector<Judgement> read_judgements(const std::string& path, const Table& items) {
  return read_two(path, items, "winner", "loser", !items.ids.empty());
}

std::vector<Judgement> read_open_pairs(const std::string& path, const Table& items) {
  const bool by_id = !items.ids.empty();
  return read_two(path, items, by_id ? "id_a" : "row_a", by_id ? "id_b" : "row_b", by_id);
}

LabelCells read_label_file(const std::string& path, const Table& pool,
                           const TableOptions& options) {
  if (is_array_file(path)) return read_array_labels(path, pool);
  CsvReader csv(path);
  const KeyColumn keys = find_keys(csv, pool, options, false);
  const RowIndex row_of(csv, pool, keys.by_id);
  const std::string name = options.label_column.value_or(pool.label_name);
  const auto column = csv.find(name) ? csv.find(name) : csv.find("label");
  if (!column) {
    throw InputError(
        fmt::format("{} has no column {}; its columns are {}. Rename one, or give --label-column",
                    csv.name(), quote(name), quote_all(csv.header())));
  }
  LabelCells labels{csv.name(), {}};
  while (csv.next()) {
    const Index row = row_of(csv.cell(keys.column));
    if (!csv.cell(*column).empty())
      labels.entries.push_back({row, std::string(csv.cell(*column)), csv.line()});
  }
  return labels;
}

}  // namespace prospect
